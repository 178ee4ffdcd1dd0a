// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// One walk over the function improves each tied instruction and lists what is
// left to lower. Lowering follows, and liveness is brought up to date last.

#include "TwoAddress/TieOptimizer.h"

using namespace llvm;

namespace refold::twoaddr {

static bool needsLowering(const MachineInstr &MI) {
  if (MI.isDebugInstr() || (MI.isCopy() && MI.getNumOperands() == 2))
    return false;
  // Fetching operands is the dearest part of the walk. Among those that the
  // opcode declares, only an explicit def can be the def of a tie.
  const MCInstrDesc &Desc = MI.getDesc();
  unsigned Suspects = MI.getNumOperands();
  if (!Desc.isVariadic() && Suspects == Desc.getNumOperands() +
                                            Desc.implicit_defs().size() +
                                            Desc.implicit_uses().size())
    Suspects = Desc.getNumDefs();
  for (const MachineOperand &MO : ArrayRef(MI.operands_begin(), Suspects))
    if (MO.isReg() && MO.isTied())
      return true;
  return MI.isRegSequence();
}

static void lower(Context &C, MachineInstr &MI) {
  if (MI.isRegSequence()) {
    lowerRegSequence(C, MI);
    return;
  }
  lowerTies(C, MI);
  if (MI.isInsertSubreg())
    lowerInsertSubreg(C, MI);
}

static bool run(Context &C, TieOptimizer *Improve) {
  bool Changed = false;
  SmallVector<MachineInstr *, 64> Pending;
  for (MachineBasicBlock &MBB : C.MF)
    for (auto Next = MBB.begin(); Next != MBB.end();) {
      if (!needsLowering(*Next)) {
        ++Next;
        continue;
      }
      Changed = true;
      auto Previous = Next == MBB.begin() ? MBB.end() : std::prev(Next);
      if (Improve && Improve->improve(*Next))
        Next = Previous == MBB.end() ? MBB.begin() : std::next(Previous);
      else
        Pending.push_back(&*Next++);
    }
  trace::end();
  for (MachineInstr *MI : Pending)
    lower(C, *MI);
  return Changed;
}

} // namespace refold::twoaddr

bool refold::lowerTwoAddress(MachineFunction &MF,
                             const TwoAddressAnalyses &Analyses, RuleGate &Gate,
                             Witness &Claims, bool Improve) {
  using namespace twoaddr;
  MF.getRegInfo().leaveSSA();
  MF.getProperties().set(MachineFunctionProperties::Property::TiedOpsRewritten);

  const TargetSubtargetInfo &Target = MF.getSubtarget();
  Liveness Live(MF, Analyses);
  Context C{MF,
            MF.getRegInfo(),
            *Target.getInstrInfo(),
            *Target.getRegisterInfo(),
            Live,
            Gate,
            Claims};
  TieOptimizer Rules(C, Analyses.Loops);
  bool Changed = run(C, Improve ? &Rules : nullptr);
  if (Improve)
    Changed |= setResultsBeforeCalls(C);
  Live.commit();
  return Changed;
}
