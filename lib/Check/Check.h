// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_CHECK_CHECK_H
#define REFOLD_CHECK_CHECK_H

#include "llvm/ADT/StringRef.h"
#include <memory>

namespace llvm {
class MachineFunction;
} // namespace llvm

namespace refold {
class Witness;
} // namespace refold

namespace refold::check {

class FunctionSnapshot;

/// Which pass's contract applies.
enum class Stage { TwoAddress, BranchFolding, BlockPlacement };

/// A function as it was before a pass, to compare the result with.
class Snapshot {
public:
  Snapshot(llvm::MachineFunction &MF, Stage At, llvm::StringRef PassName);
  ~Snapshot();

  /// Raises an error if \p MF has changed its meaning, and a warning if that
  /// cannot be decided.
  /// \p Claims is null for a pass that leaves no witness.
  void verify(llvm::MachineFunction &MF, const Witness *Claims);

private:
  Stage At;
  llvm::StringRef PassName;
  std::unique_ptr<FunctionSnapshot> Before;
};

} // namespace refold::check

#endif
