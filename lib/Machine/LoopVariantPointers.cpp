// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Machine/LoopVariantPointers.h"
#include "llvm/CodeGen/MachineBasicBlock.h"
#include "llvm/CodeGen/MachineInstr.h"
#include "llvm/CodeGen/MachineMemOperand.h"
#include "llvm/IR/BasicBlock.h"

using namespace llvm;

namespace refold {

static const Instruction *loopVariantPointer(const MachineMemOperand *Access) {
  const auto *Pointer = dyn_cast_or_null<Instruction>(Access->getValue());
  return Pointer && !Pointer->getParent()->isEntryBlock() ? Pointer : nullptr;
}

bool shareLoopVariantPointer(const MachineInstr &A, const MachineInstr &B) {
  return any_of(A.memoperands(), [&](const MachineMemOperand *OfA) {
    return loopVariantPointer(OfA) &&
           any_of(B.memoperands(), [&](const MachineMemOperand *OfB) {
             return OfB->getValue() == OfA->getValue();
           });
  });
}

/// In a copy of a header, a pointer that varies with the loop is the header's.
bool mayAccessLaterIteration(const MachineInstr &MI,
                             const MachineBasicBlock &Predecessor) {
  return any_of(MI.memoperands(), [&](const MachineMemOperand *Access) {
    const Instruction *Pointer = loopVariantPointer(Access);
    return Pointer && Pointer->getParent() != Predecessor.getBasicBlock() &&
           Pointer->getParent() != MI.getParent()->getBasicBlock();
  });
}

} // namespace refold
