// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_MACHINE_INSTREQUIVALENCE_H
#define REFOLD_MACHINE_INSTREQUIVALENCE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/CodeGen/MachineBasicBlock.h"

namespace refold {

constexpr uint32_t FloatingPointFlags =
    llvm::MachineInstr::FmNoNans | llvm::MachineInstr::FmNoInfs |
    llvm::MachineInstr::FmNsz | llvm::MachineInstr::FmArcp |
    llvm::MachineInstr::FmContract | llvm::MachineInstr::FmAfn |
    llvm::MachineInstr::FmReassoc | llvm::MachineInstr::NoFPExcept;

/// Equal for equivalent instructions, and the same from run to run but for the
/// addresses of symbols: use it to find candidates, never to order them.
uint64_t equivalenceHash(const llvm::MachineInstr &MI);

/// Whether anything but their operands keeps \p A and \p B apart.
bool haveMergeableAttributes(const llvm::MachineInstr &A,
                             const llvm::MachineInstr &B);

/// Whether one instruction can do the work of both \p A and \p B.
bool areEquivalent(const llvm::MachineInstr &A, const llvm::MachineInstr &B);

/// Whether one of two equivalent instructions reads as `undef` a register that
/// the other needs.
bool differInUndef(const llvm::MachineInstr &A, const llvm::MachineInstr &B);

/// Weakens what \p Kept promises to what holds for \p Dropped too: flags,
/// operand flags, memory operands and source location.
void mergeAttributes(llvm::MachineInstr &Kept,
                     const llvm::MachineInstr &Dropped);

} // namespace refold

#endif
