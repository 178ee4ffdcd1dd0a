// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Check/Moves.h"
#include "Check/Report.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

using namespace llvm;

namespace refold::check {

static StringRef whyNeeded(const MachineInstr &Move) {
  const MachineRegisterInfo &MRI = Move.getMF()->getRegInfo();
  const TargetRegisterInfo &TRI = *MRI.getTargetRegisterInfo();
  Register Result = Move.getOperand(0).getReg();
  SmallVector<Register, 2> Inputs;
  for (const MachineOperand &MO : Move.operands()) {
    if (!MO.isReg() || !MO.getReg() || TRI.isConstantPhysReg(MO.getReg()))
      continue;
    if (MRI.isReserved(MO.getReg()) ||
        (MO.isUse() && TRI.regsOverlap(MO.getReg(), Result)) ||
        (MO.isDef() && !MO.isDead() && !TRI.regsOverlap(MO.getReg(), Result)))
      return "a move that has other effects is gone";
    if (MO.isUse())
      Inputs.push_back(MO.getReg());
  }
  auto Establishes = [&](const MachineInstr &MI) {
    if (MI.isCopy() && Move.isCopy() && !MI.getOperand(1).isUndef() &&
        MI.getOperand(0).getReg() == Move.getOperand(1).getReg())
      return MI.getOperand(1).getReg() == Result;
    return MI.isIdenticalTo(Move);
  };

  SmallPtrSet<const MachineBasicBlock *, 16> Seen;
  SmallVector<std::pair<const MachineBasicBlock *, const MachineInstr *>, 16>
      Pending{{Move.getParent(), Move.getPrevNode()}};
  while (!Pending.empty()) {
    auto [MBB, MI] = Pending.pop_back_val();
    for (; MI && MI != &Move; MI = MI->getPrevNode()) {
      for (const MachineOperand &MO : MI->operands())
        if (MO.isReg() && (MO.isKill() || MO.isDead()) &&
            TRI.regsOverlap(MO.getReg(), Result))
          return "a real value is read as undefined";
      if (Establishes(*MI))
        break;
      if (MI->modifiesRegister(Result, &TRI) ||
          any_of(Inputs, [&, MI = MI](Register Reg) {
            return MI->modifiesRegister(Reg, &TRI);
          }))
        return "a move is gone that not every path makes needless";
    }
    if (MI)
      continue;
    if (MBB->isEntryBlock() || MBB->isEHPad() ||
        MBB->isMachineBlockAddressTaken() ||
        none_of(MBB->liveins(), [&](const auto &LiveIn) {
          return TRI.isSubRegisterEq(LiveIn.PhysReg, Result);
        }))
      return "a move is gone whose value does not enter the block";
    for (const MachineBasicBlock *From : MBB->predecessors())
      if (Seen.insert(From).second)
        Pending.emplace_back(From,
                             From->empty() ? nullptr : &From->instr_back());
  }
  return {};
}

void verifyRedundantMove(const MachineInstr &Move, StringRef PassName) {
  if (StringRef Problem = whyNeeded(Move); !Problem.empty())
    failAt(*Move.getMF(), PassName, Problem, &Move);
}

} // namespace refold::check
