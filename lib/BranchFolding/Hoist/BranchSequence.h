// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_BRANCHFOLDING_HOIST_BRANCHSEQUENCE_H
#define REFOLD_BRANCHFOLDING_HOIST_BRANCHSEQUENCE_H

#include "BranchFolding/FoldingContext.h"

namespace refold {

/// A block's branches and the comparison that feeds them: what an instruction
/// crosses when it is hoisted into the block.
class BranchSequence {
public:
  /// With \p FarCompare, the comparison need not be next to the branch.
  BranchSequence(const FoldingContext &F, MachineBasicBlock &B,
                 bool FarCompare);

  /// In program order; only the branches, if no comparison is within reach.
  llvm::ArrayRef<llvm::MachineInstr *> fromCompare() const { return Instrs; }
  llvm::ArrayRef<llvm::MachineInstr *> branches() const {
    return fromCompare().take_back(Branches);
  }

  /// An instruction between the two keeps a processor from fusing them.
  bool mayPartCompareFromBranch() const {
    return Cold || Instrs.size() > Branches + 1;
  }

private:
  llvm::SmallVector<llvm::MachineInstr *, 8> Instrs;
  unsigned Branches;
  bool Cold;
};

} // namespace refold

#endif
