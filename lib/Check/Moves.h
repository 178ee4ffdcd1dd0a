// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_CHECK_MOVES_H
#define REFOLD_CHECK_MOVES_H

#include "llvm/CodeGen/MachineInstr.h"

namespace refold::check {

/// Raises an error unless the code means the same without \p Move: on every
/// path to it, its register is live and holds the value that it would get.
void verifyRedundantMove(const llvm::MachineInstr &Move,
                         llvm::StringRef PassName);

} // namespace refold::check

#endif
