// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_CHECK_ALLOCATION_H
#define REFOLD_CHECK_ALLOCATION_H

#include "llvm/CodeGen/VirtRegMap.h"

namespace refold::check {

/// Raises an error unless each of \p Reassigned has, in \p VRM, a register that
/// nothing else needs or overwrites while it is live.
void verifyReassignments(const llvm::MachineFunction &MF,
                         const llvm::VirtRegMap &VRM,
                         llvm::ArrayRef<llvm::Register> Reassigned,
                         llvm::StringRef PassName);

} // namespace refold::check

#endif
