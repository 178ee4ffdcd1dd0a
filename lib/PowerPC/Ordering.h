// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_POWERPC_ORDERING_H
#define REFOLD_POWERPC_ORDERING_H

#include "llvm/CodeGen/MachineBasicBlock.h"
#include "llvm/CodeGen/TargetSchedule.h"

namespace refold::ppc {

/// Reorders \p MBB, which is in SSA form, wherever the registers suffice.
void putLongestPathsFirst(llvm::MachineBasicBlock &MBB,
                          const llvm::TargetSchedModel &Model,
                          llvm::AAResults &AA);

} // namespace refold::ppc

#endif
