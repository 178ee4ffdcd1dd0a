// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_CHECK_CHECK_H
#define REFOLD_CHECK_CHECK_H

#include "llvm/ADT/StringRef.h"

namespace llvm {
class MachineFunction;
} // namespace llvm

namespace refold::check {

/// Which pass's contract applies.
enum class Stage { EarlyFolding, TwoAddress, BranchFolding, BlockPlacement };

/// A function as it was before a pass, to compare the result with.
class Snapshot {
public:
  Snapshot(llvm::MachineFunction &MF, Stage At, llvm::StringRef PassName);
  void verify(llvm::MachineFunction &MF);
};

} // namespace refold::check

#endif
