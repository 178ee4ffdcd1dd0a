// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Machine/PhysLiveness.h"

using namespace llvm;

namespace refold {

PhysLiveness::PhysLiveness(const MachineBasicBlock &MBB, Position At)
    : PhysLiveness(MBB) {
  assert(MRI.tracksLiveness() && "the live-in lists mean nothing");
  Units.addLiveOuts(MBB);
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

void findNeededRegisters(const MachineBasicBlock &MBB,
                         PhysLiveness::Position At, LivePhysRegs &Needed) {
  Needed.init(*MBB.getParent()->getRegInfo().getTargetRegisterInfo());
  Needed.addLiveOutsNoPristines(MBB);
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
