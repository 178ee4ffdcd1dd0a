// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_TWOADDRESS_REPLACEMENT_H
#define REFOLD_TWOADDRESS_REPLACEMENT_H

#include "TwoAddress/Context.h"

namespace refold::twoaddr {

/// Does the bookkeeping when instructions are built next to one in order to
/// replace it: kill flags, liveness, the debug number and the erasing. Target
/// hooks are not shown the liveness analyses, which are stale in mid-pass.
class Replacement {
public:
  /// Call before building, since a hook may edit \p Old.
  Replacement(Context &C, llvm::MachineInstr &Old);

  /// \p Result now computes what the old instruction did. It may be that
  /// instruction, or in its bundle.
  void finish(llvm::MachineInstr &Result);

private:
  using Range = llvm::iterator_range<llvm::MachineBasicBlock::iterator>;
  bool settleLastRead(Range New, llvm::Register Reg, bool Killed);
  void carryDebugNumber(llvm::MachineInstr &Result);

  Context &C;
  llvm::MachineInstr &Old;
  llvm::MachineInstr *Before;
  llvm::MachineBasicBlock::iterator After;
  unsigned FirstNewIndex;
  /// The old instruction and those in its bundle, which a hook may free.
  llvm::SmallVector<Witness::Subject, 1> OldParts;
  /// Each virtual register that was read, and whether it died there.
  llvm::SmallVector<std::pair<llvm::Register, bool>, 4> Reads;
};

} // namespace refold::twoaddr

#endif
