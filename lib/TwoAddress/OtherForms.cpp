// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Asks the target for a form of an instruction that spares the copy of %s.
//
//   commute   %d = AND %s, killed %x    =>    %d = AND killed %x, %s
//   convert   %d = ADD %s, %x           =>    %d = LEA %s, %x
//   unfold    %d = AND %s, [mem]        =>    %t = LOAD [mem]
//                                             %d = AND killed %t, %s

#include "Machine/Operands.h"
#include "Machine/RegisterFlags.h"
#include "TwoAddress/Context.h"

using namespace llvm;

namespace refold::twoaddr {

namespace {
/// Does the bookkeeping when a target hook builds instructions in place of one.
/// Hooks are not shown the liveness analyses, which are stale in mid-pass.
class Replacement {
public:
  /// Call before the hook, which may edit \p Old.
  Replacement(Context &C, MachineInstr &Old)
      : C(C), Old(Old), Before(Old.getPrevNode()),
        After(std::next(MachineBasicBlock::iterator(Old))),
        FirstNewIndex(C.MRI.getNumVirtRegs()) {
    for (const MachineOperand &MO : Old.all_uses())
      if (MO.getReg().isVirtual() && !MO.isUndef())
        Reads.emplace_back(MO.getReg(), MO.isKill());
  }

  /// \p Result now computes what the old instruction did.
  void finish(MachineInstr &Result) {
    MachineBasicBlock &MBB = *Old.getParent();
    bool InPlace = &*getBundleStart(Result.getIterator()) == &Old;
    C.Live.removed(Old);
    if (!InPlace) {
      carryDebugNumber(Result);
      MBB.erase(MachineBasicBlock::iterator(Old));
    }
    auto New =
        make_range(MachineBasicBlock::iterator(Before ? Before->getNextNode()
                                                      : &MBB.instr_front()),
                   After);
    for (MachineInstr &MI : New)
      C.Live.inserted(MI);
    for (auto [Reg, Killed] : Reads) {
      if (none_of(New, [&, R = Reg](MachineInstr &MI) {
            return MI.readsVirtualRegister(R);
          }))
        C.Live.lostRead(Reg);
      else if (Killed)
        killAtLastRead(New, Reg);
    }
    for (unsigned I = FirstNewIndex; I != C.MRI.getNumVirtRegs(); ++I)
      killAtLastRead(New, Register::index2VirtReg(I));
  }

private:
  void killAtLastRead(iterator_range<MachineBasicBlock::iterator> New,
                      Register Reg) {
    bool Marked = false;
    for (MachineInstr &MI : reverse(New)) {
      takeKill(MI, Reg);
      Marked = Marked || markKilled(MI, Reg, C.TRI);
    }
  }

  void carryDebugNumber(MachineInstr &Result) {
    unsigned Number = Old.peekDebugInstrNum();
    if (!Number)
      return;
    for (const MachineOperand &OldDef : Old.all_defs())
      for (const MachineOperand &NewDef : Result.all_defs())
        if (OldDef.getReg().isVirtual() && NewDef.getReg() == OldDef.getReg())
          C.MF.makeDebugValueSubstitution(
              {Number, OldDef.getOperandNo()},
              {Result.getDebugInstrNum(), NewDef.getOperandNo()});
  }

  Context &C;
  MachineInstr &Old;
  MachineInstr *Before;
  MachineBasicBlock::iterator After;
  unsigned FirstNewIndex;
  SmallVector<std::pair<Register, bool>, 4> Reads;
};
} // namespace

static bool swapWithTied(Context &C, const Tie &T, unsigned OtherIdx,
                         Rule Why) {
  unsigned TiedIdx = T.UseIdx;
  // Legality: the hook swaps whichever two operands it is given.
  if (!C.TII.findCommutedOpIndices(*T.MI, TiedIdx, OtherIdx))
    return false;
  return C.Gate.allows(Why, *T.MI) &&
         C.TII.commuteInstruction(*T.MI, /*NewMI=*/false, TiedIdx, OtherIdx);
}

bool commute(Context &C, const Tie &T, unsigned OtherIdx, Rule Why) {
  if (!swapWithTied(C, T, OtherIdx, Why))
    return false;
  C.Gate.record(Why, *T.MI);
  return true;
}

MachineInstr *convertToThreeAddress(Context &C, const Tie &T, Rule Why) {
  if (!T.MI->isConvertibleTo3Addr())
    return nullptr;
  if (!C.Gate.allows(Why, *T.MI))
    return nullptr;
  Replacement Change(C, *T.MI);
  MachineInstr *Result = C.TII.convertToThreeAddress(*T.MI, nullptr, nullptr);
  if (!Result)
    return nullptr;
  C.Gate.record(Why, *T.MI);
  Change.finish(*Result);
  return Result;
}

bool unfoldLoad(Context &C, const Tie &T) {
  MachineInstr &MI = *T.MI;
  if (!C.Gate.enabled(Rule::UnfoldLoad) || !MI.mayLoad() || MI.isBundled())
    return false;
  unsigned LoadedIdx = 0;
  unsigned Opcode = C.TII.getOpcodeAfterMemoryUnfold(
      MI.getOpcode(), /*UnfoldLoad=*/true, /*UnfoldStore=*/false, &LoadedIdx);
  if (!Opcode)
    return false;
  const MCInstrDesc &Unfolded = C.TII.get(Opcode);
  if (!Unfolded.isCommutable() || Unfolded.getNumDefs() != 1)
    return false;

  // The loaded value gets a register last, so that giving up leaves no trace.
  Replacement Change(C, MI);
  SmallVector<MachineInstr *, 2> Parts;
  if (!C.TII.unfoldMemoryOperand(C.MF, MI, Register(), /*UnfoldLoad=*/true,
                                 /*UnfoldStore=*/false, Parts))
    return false;
  for (MachineInstr *Part : Parts)
    MI.getParent()->insert(MI.getIterator(), Part);
  MachineInstr &Load = *Parts.front(), &Operation = *Parts.back();
  if (!swapWithTied(C, {&Operation, T.DefIdx, T.UseIdx}, LoadedIdx,
                    Rule::UnfoldLoad)) {
    for (MachineInstr *Part : Parts)
      Part->eraseFromParent();
    return false;
  }

  Register Loaded = C.MRI.createVirtualRegister(C.TRI.getAllocatableClass(
      Operation.getRegClassConstraint(T.UseIdx, &C.TII, &C.TRI)));
  Load.getOperand(0).setReg(Loaded);
  C.MRI.constrainRegClass(Loaded,
                          Load.getRegClassConstraint(0, &C.TII, &C.TRI));
  Operation.getOperand(T.UseIdx).setReg(Loaded);
  Operation.setFlags(MI.getFlags());
  C.Gate.record(Rule::UnfoldLoad, MI);
  Change.finish(Operation);
  return true;
}

} // namespace refold::twoaddr
