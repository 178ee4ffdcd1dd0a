// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_POWERPC_COMMUTE_H
#define REFOLD_POWERPC_COMMUTE_H

#include "llvm/ADT/STLFunctionalExtras.h"

namespace llvm {
class MachineInstr;
} // namespace llvm

namespace refold::ppc {

/// False where LLVM's generic rule is right. The functions below are for the
/// other instructions only.
bool hasOwnCommuteRule(const llvm::MachineInstr &MI);

/// Whether the two operands commute. Fills in either that is "any operand".
bool findCommutable(const llvm::MachineInstr &MI, unsigned &First,
                    unsigned &Second);

/// Returns the commuted instruction, or null with nothing changed. \p Swap
/// exchanges the two operands, in \p MI or in a new instruction.
llvm::MachineInstr *commute(llvm::MachineInstr &MI, unsigned First,
                            unsigned Second,
                            llvm::function_ref<llvm::MachineInstr *()> Swap);

} // namespace refold::ppc

#endif
