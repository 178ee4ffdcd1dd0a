// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "TwoAddress/Replacement.h"
#include "Machine/RegisterFlags.h"
#include "llvm/CodeGen/MachineInstrBundle.h"

using namespace llvm;

namespace refold::twoaddr {

static auto partsOf(MachineInstr &Bundle) {
  return make_range(Bundle.getIterator(), getBundleEnd(Bundle.getIterator()));
}

Replacement::Replacement(Context &C, MachineInstr &Old)
    : C(C), Old(Old), Before(Old.getPrevNode()),
      After(std::next(MachineBasicBlock::iterator(Old))),
      FirstNewIndex(C.MRI.getNumVirtRegs()) {
  for (MachineInstr &Part : partsOf(Old))
    OldParts.push_back(&Part);
  for (const MachineOperand &MO : Old.all_uses())
    if (MO.getReg().isVirtual() && !MO.isUndef())
      Reads.emplace_back(MO.getReg(), kills(Old, MO.getReg()));
}

/// Leaves a kill of \p Reg on its last read in \p New at most. Returns whether
/// there is a read.
bool Replacement::settleLastRead(Range New, Register Reg, bool Killed) {
  if (Killed)
    C.Live.changed(Reg);
  bool IsRead = false;
  for (MachineInstr &MI : reverse(New)) {
    takeKill(MI, Reg);
    if (!IsRead)
      IsRead =
          Killed ? markKilled(MI, Reg, C.TRI) : MI.readsVirtualRegister(Reg);
  }
  return IsRead;
}

void Replacement::carryDebugNumber(MachineInstr &Result) {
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

void Replacement::finish(MachineInstr &Result) {
  MachineBasicBlock &MBB = *Old.getParent();
  C.Live.removed(Old);
  if (&*getBundleStart(Result.getIterator()) != &Old) {
    carryDebugNumber(Result);
    MBB.erase(MachineBasicBlock::iterator(Old));
  }
  Range New(Before ? Before->getNextNode() : &MBB.instr_front(), After);
  for (MachineInstr &MI : New) {
    C.Live.inserted(MI);
    for (MachineInstr &Part : partsOf(MI)) {
      if (!is_contained(OldParts, &Part))
        C.Claims.created(&Part);
      for (Witness::Subject Was : OldParts)
        C.Claims.rewritten(Was, &Part);
    }
  }
  for (auto [Reg, Killed] : Reads)
    if (!settleLastRead(New, Reg, Killed))
      C.Live.lostRead(Reg);
  for (unsigned I = FirstNewIndex; I != C.MRI.getNumVirtRegs(); ++I)
    settleLastRead(New, Register::index2VirtReg(I), /*Killed=*/true);
}

} // namespace refold::twoaddr
