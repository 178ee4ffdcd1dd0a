// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_POWERPC_COMBINER_H
#define REFOLD_POWERPC_COMBINER_H

#include "llvm/ADT/SmallVector.h"
#include <optional>

namespace llvm {
class MachineBasicBlock;
class MachineInstr;
class RegisterClassInfo;
} // namespace llvm

namespace refold::ppc {

using InstrList = llvm::SmallVectorImpl<llvm::MachineInstr *>;

/// Whether the combiner should ask for the patterns that free a register.
bool isUnderPressure(const llvm::MachineBasicBlock &MBB,
                     const llvm::RegisterClassInfo &RCI);

/// The number of the multiply-add pattern that ends at \p Root, if one does.
std::optional<unsigned> matchPattern(llvm::MachineInstr &Root,
                                     bool UnderPressure);

/// Builds \p New to replace \p Old, for the combiner to weigh. Changes nothing.
void buildPattern(llvm::MachineInstr &Root, unsigned Pattern, InstrList &New,
                  InstrList &Old);

/// Completes \p New once the combiner has chosen it.
void commitPattern(llvm::MachineInstr &Root, unsigned Pattern, InstrList &New);

} // namespace refold::ppc

#endif
