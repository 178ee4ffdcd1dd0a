// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Machine/PhysLiveness.h"
#include "llvm/CodeGen/MachineFrameInfo.h"

using namespace llvm;

namespace refold {

/// LLVM knows a return block by its last instruction, and ARM's speculation
/// hardening puts a barrier after the return.
template <typename RegisterSet>
static void addRestoredBeforeBarrier(const MachineBasicBlock &MBB,
                                     RegisterSet &Live) {
  if (!MBB.succ_empty() || MBB.isReturnBlock() ||
      none_of(MBB.terminators(),
              [](const MachineInstr &MI) { return MI.isReturn(); }))
    return;
  for (const CalleeSavedInfo &Saved :
       MBB.getParent()->getFrameInfo().getCalleeSavedInfo())
    if (Saved.isRestored())
      Live.addReg(Saved.getReg());
}

PhysLiveness::PhysLiveness(const MachineBasicBlock &MBB, Position At)
    : PhysLiveness(MBB) {
  assert(MRI.tracksLiveness() && "the live-in lists mean nothing");
  Units.addLiveOuts(MBB);
  addRestoredBeforeBarrier(MBB, Units);
  for (const MachineInstr &MI : reverse(make_range(At, MBB.end())))
    stepBackward(MI);
}

PhysLiveness PhysLiveness::atEntry(const MachineBasicBlock &MBB) {
  PhysLiveness Live(MBB);
  Live.Units.addLiveIns(MBB);
  return Live;
}

bool isLiveIntoSuccessor(const MachineBasicBlock &MBB, Register Reg) {
  const TargetRegisterInfo &TRI =
      *MBB.getParent()->getRegInfo().getTargetRegisterInfo();
  return any_of(MBB.successors(), [&](const MachineBasicBlock *To) {
    return any_of(To->liveins(), [&](const auto &LiveIn) {
      return TRI.regsOverlap(LiveIn.PhysReg, Reg);
    });
  });
}

/// LivePhysRegs turns lanes into sub-registers. An artificial one, such as the
/// upper half of AArch64's x8, is in no live-in list, so the whole must be.
static void addWholeRegisters(const MachineBasicBlock &MBB,
                              const TargetRegisterInfo &TRI,
                              LivePhysRegs &Needed) {
  auto IsNeeded = [&](MCPhysReg Reg) { return Needed.contains(Reg); };
  for (const auto &LiveIn : MBB.liveins())
    if (!LiveIn.LaneMask.all() &&
        any_of(TRI.subregs(LiveIn.PhysReg), [&](MCPhysReg Part) {
          return IsNeeded(Part) && !TRI.isInAllocatableClass(Part) &&
                 none_of(TRI.superregs(Part), IsNeeded);
        }))
      Needed.addReg(LiveIn.PhysReg);
}

void findNeededRegisters(const MachineBasicBlock &MBB,
                         PhysLiveness::Position At, LivePhysRegs &Needed) {
  const MachineRegisterInfo &MRI = MBB.getParent()->getRegInfo();
  Needed.init(*MRI.getTargetRegisterInfo());
  Needed.addLiveOutsNoPristines(MBB);
  addRestoredBeforeBarrier(MBB, Needed);
  if (MRI.subRegLivenessEnabled())
    for (const MachineBasicBlock *To : MBB.successors())
      addWholeRegisters(*To, *MRI.getTargetRegisterInfo(), Needed);
  for (const MachineInstr &MI : reverse(make_range(At, MBB.end())))
    Needed.stepBackward(MI);
}

void recomputeLiveInList(MachineBasicBlock &MBB) {
  LivePhysRegs Needed;
  findNeededRegisters(MBB, MBB.begin(), Needed);
  MBB.clearLiveIns();
  addLiveIns(MBB, Needed);
  MBB.sortUniqueLiveIns();
}

} // namespace refold
