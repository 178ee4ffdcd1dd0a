// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_BRANCHFOLDING_LAYOUT_BLOCKOFFSETS_H
#define REFOLD_BRANCHFOLDING_LAYOUT_BLOCKOFFSETS_H

#include "BranchFolding/CFG/EditableCFG.h"
#include "Target/SizeModel.h"

namespace refold {

/// Where the blocks and their jumps would lie if the present layout were
/// emitted.
class BlockOffsets {
public:
  struct Jump {
    MachineBasicBlock *From, *To;
    JumpSize Size;
    /// Of its last byte.
    int End;
    bool IsFar;
  };

  BlockOffsets(EditableCFG &CFG, llvm::MachineFunction &MF, SizeModel &Sizes);

  /// A block that has been split off since counts as the end of its other part.
  int startOf(const MachineBasicBlock &B) const;
  int endOf(const MachineBasicBlock &B) const;

  /// In layout order.
  llvm::SmallVector<Jump, 32> Jumps;

private:
  /// By block number.
  llvm::SmallVector<int, 32> Starts, Ends;
};

} // namespace refold

#endif
