// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// No pass of LLVM's asks for a commuted copy of an instruction. This one does,
// and puts the copy after the original.

#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace llvm;

namespace {

struct CommuteToNew : MachineFunctionPass {
  static inline char ID;
  CommuteToNew() : MachineFunctionPass(ID) {}

  bool runOnMachineFunction(MachineFunction &MF) override {
    const TargetInstrInfo &TII = *MF.getSubtarget().getInstrInfo();
    for (MachineInstr &MI : make_early_inc_range(MF.front()))
      if (MI.isCommutable())
        if (MachineInstr *New = TII.commuteInstruction(MI, /*NewMI=*/true))
          MF.front().insertAfter(MI, New);
    return true;
  }
};

const RegisterPass<CommuteToNew> Registered("commute-to-new", "Commute copies");

} // namespace
