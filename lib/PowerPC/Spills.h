// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_POWERPC_SPILLS_H
#define REFOLD_POWERPC_SPILLS_H

#include "llvm/CodeGen/MachineBasicBlock.h"

namespace refold::ppc {

/// Each inserts one instruction before \p At. If \p RC cannot be kept in memory
/// it reports an error, and returns false.
bool emitSpill(llvm::MachineBasicBlock &MBB,
               llvm::MachineBasicBlock::iterator At, llvm::Register Src,
               bool Kill, int Slot, const llvm::TargetRegisterClass &RC);
bool emitReload(llvm::MachineBasicBlock &MBB,
                llvm::MachineBasicBlock::iterator At, llvm::Register Dest,
                int Slot, const llvm::TargetRegisterClass &RC);

} // namespace refold::ppc

#endif
