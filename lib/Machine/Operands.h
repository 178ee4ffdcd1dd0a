// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Edits to an instruction's operand list. All keep use-def lists right.

#ifndef REFOLD_MACHINE_OPERANDS_H
#define REFOLD_MACHINE_OPERANDS_H

#include "llvm/CodeGen/MachineInstr.h"

namespace refold {

/// Puts \p Operand, untied, at exactly position \p At of \p MI, which must be
/// in a block. The other operands keep their flags and the operands they are
/// tied to, whatever the opcode says about their new positions.
void insertOperand(llvm::MachineInstr &MI, unsigned At,
                   llvm::MachineOperand Operand);

/// Removes the operand at \p At and its tie. Other ties are kept.
void removeOperand(llvm::MachineInstr &MI, unsigned At);

/// Makes \p Operand name part \p SubIdx of \p To where it named a whole
/// register. A physical result is resolved to a register without an index.
void substituteRegister(llvm::MachineOperand &Operand, llvm::Register To,
                        unsigned SubIdx, const llvm::TargetRegisterInfo &TRI);

/// The same for every operand that names exactly \p From.
void substituteRegister(llvm::MachineInstr &MI, llvm::Register From,
                        llvm::Register To, unsigned SubIdx,
                        const llvm::TargetRegisterInfo &TRI);

} // namespace refold

#endif
