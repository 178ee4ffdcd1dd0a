// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Tail duplication copies a loop's header into its latches, so one block may
// hold code of two iterations. Memory operands do not show it: they name one IR
// pointer for both. Alias queries, the schedulers' included, then go wrong.

#ifndef REFOLD_MACHINE_LOOPVARIANTPOINTERS_H
#define REFOLD_MACHINE_LOOPVARIANTPOINTERS_H

namespace llvm {
class MachineBasicBlock;
class MachineInstr;
} // namespace llvm

namespace refold {

/// Whether the memory operands of both name a pointer that may be computed more
/// than once in a call.
bool shareLoopVariantPointer(const llvm::MachineInstr &A,
                             const llvm::MachineInstr &B);

/// Whether \p MI may be an access of a later iteration than \p Predecessor's.
bool mayAccessLaterIteration(const llvm::MachineInstr &MI,
                             const llvm::MachineBasicBlock &Predecessor);

} // namespace refold

#endif
