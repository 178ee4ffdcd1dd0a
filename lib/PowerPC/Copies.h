// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_POWERPC_COPIES_H
#define REFOLD_POWERPC_COPIES_H

#include "llvm/CodeGen/MachineBasicBlock.h"

namespace refold::ppc {

/// Inserts at least one instruction before \p At to copy \p Src to \p Dest, or
/// reports an error and returns false if the subtarget has no way to.
bool emitCopy(llvm::MachineBasicBlock &MBB,
              llvm::MachineBasicBlock::iterator At, const llvm::DebugLoc &DL,
              llvm::MCRegister Dest, llvm::MCRegister Src, bool KillSrc);

} // namespace refold::ppc

#endif
