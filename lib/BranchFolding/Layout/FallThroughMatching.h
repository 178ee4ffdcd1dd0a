// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_BRANCHFOLDING_LAYOUT_FALLTHROUGHMATCHING_H
#define REFOLD_BRANCHFOLDING_LAYOUT_FALLTHROUGHMATCHING_H

#include "BranchFolding/FoldingContext.h"

namespace refold {

/// Which block falls into which. Each falls into at most one successor, and is
/// fallen into from at most one predecessor. It starts as the present layout.
class FallThroughMatching {
public:
  explicit FallThroughMatching(FoldingContext &F);

  /// Reorders the blocks. There must be no ring of fall-throughs.
  void apply();

protected:
  struct Links {
    /// The successors that it could fall into, the likelier first. Empty if it
    /// must go on falling into the one that it does.
    llvm::SmallVector<MachineBasicBlock *, 2> Choices;
    MachineBasicBlock *Before = nullptr, *After = nullptr;
    unsigned Visit = 0;
  };

  Links &of(const MachineBasicBlock *B) { return All[B->getNumber()]; }
  void link(MachineBasicBlock *From, MachineBasicBlock *To) {
    of(From).After = To;
    of(To).Before = From;
  }
  void unlink(MachineBasicBlock *From) {
    if (MachineBasicBlock *To = std::exchange(of(From).After, nullptr))
      of(To).Before = nullptr;
  }

  FoldingContext &F;
  llvm::SmallVector<MachineBasicBlock *, 32> Blocks;
  unsigned Visits = 0;

private:
  llvm::SmallVector<Links, 32> All;
};

} // namespace refold

#endif
