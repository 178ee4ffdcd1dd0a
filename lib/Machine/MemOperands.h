// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The memory operands of an instruction that stands for two. Many passes read
// only the first operand, so a list of both copies' operands will not do: each
// operand must by itself be true of both copies.

#ifndef REFOLD_MACHINE_MEMOPERANDS_H
#define REFOLD_MACHINE_MEMOPERANDS_H

namespace llvm {
class MachineInstr;
} // namespace llvm

namespace refold {

bool canMergeMemOperands(const llvm::MachineInstr &A,
                         const llvm::MachineInstr &B);

/// Weakens \p Kept's memory operands to what holds for \p Dropped too.
void mergeMemOperands(llvm::MachineInstr &Kept,
                      const llvm::MachineInstr &Dropped);

} // namespace refold

#endif
