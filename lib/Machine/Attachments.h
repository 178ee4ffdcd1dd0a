// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What an instruction carries besides its opcode, flags, operands, memory
// operands and source location. No rule understands these, so they must be the
// same in instructions that are merged, and absent from one that is rebuilt.

#ifndef REFOLD_MACHINE_ATTACHMENTS_H
#define REFOLD_MACHINE_ATTACHMENTS_H

#include "Support/LLVMCompat.h"

namespace refold {

inline auto attachmentsOf(const llvm::MachineInstr &MI) {
  return std::make_tuple(MI.getPreInstrSymbol(), MI.getPostInstrSymbol(),
                         MI.getPCSections(), MI.getMMRAMetadata(),
                         MI.getCFIType(), compat::deactivationSymbol(MI),
                         compat::calleeTypeIds(MI));
}

inline bool hasAttachments(const llvm::MachineInstr &MI) {
  return attachmentsOf(MI) != decltype(attachmentsOf(MI))();
}

} // namespace refold

#endif
