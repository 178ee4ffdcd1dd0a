// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Which physical registers are live, once they are allocated. Every answer
// comes from the blocks' live-in lists and the code, never from kill flags.

#ifndef REFOLD_MACHINE_PHYSLIVENESS_H
#define REFOLD_MACHINE_PHYSLIVENESS_H

#include "llvm/CodeGen/LivePhysRegs.h"
#include "llvm/CodeGen/LiveRegUnits.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

namespace refold {

/// The live registers at one point, which can move up through its block.
class PhysLiveness {
public:
  using Position = llvm::MachineBasicBlock::const_iterator;

  /// Just ahead of \p At.
  PhysLiveness(const llvm::MachineBasicBlock &MBB, Position At);
  static PhysLiveness atEntry(const llvm::MachineBasicBlock &MBB);

  void stepBackward(const llvm::MachineInstr &MI) {
    if (!MI.isDebugInstr())
      Units.stepBackward(MI);
  }
  void remove(llvm::MCRegister Reg) { Units.removeReg(Reg); }

  bool isLive(llvm::MCRegister Reg) const { return !Units.available(Reg); }
  /// Whether \p Reg may be overwritten here.
  bool isFree(llvm::Register Reg) const {
    return Reg.isPhysical() && !MRI.isReserved(Reg) && !isLive(Reg);
  }

private:
  explicit PhysLiveness(const llvm::MachineBasicBlock &MBB)
      : MRI(MBB.getParent()->getRegInfo()),
        Units(*MRI.getTargetRegisterInfo()) {}

  const llvm::MachineRegisterInfo &MRI;
  llvm::LiveRegUnits Units;
};

bool isLiveIntoSuccessor(const llvm::MachineBasicBlock &MBB,
                         llvm::Register Reg);

/// The registers that the code from \p At on reads before it writes them.
void findNeededRegisters(const llvm::MachineBasicBlock &MBB,
                         PhysLiveness::Position At, llvm::LivePhysRegs &Needed);

void recomputeLiveInList(llvm::MachineBasicBlock &MBB);

} // namespace refold

#endif
