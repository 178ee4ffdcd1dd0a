// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "BranchFolding/Layout/FallThroughMatching.h"

using namespace llvm;

namespace refold {

FallThroughMatching::FallThroughMatching(FoldingContext &F)
    : F(F), All(F.MF.getNumBlockIDs()) {
  for (MachineBasicBlock *B = &F.MF.front(); B; B = F.CFG.next(*B)) {
    Blocks.push_back(B);
    const BranchInfo &E = F.CFG[*B].Branch;
    if (E.leadsTo(F.CFG.next(*B)))
      link(B, B->getNextNode());
    if (!E.isAnalyzable())
      continue;
    auto &Choices = of(B).Choices;
    for (MachineBasicBlock *To : {E.FBB, E.TBB})
      if (To && To != B && F.mayFollow(*B, *To) &&
          (To != E.TBB || !E.FBB || F.CFG.reversed(E)))
        Choices.push_back(To);
    if (Choices.size() == 2 &&
        F.edgeFrequency(*B, *Choices[0]) < F.edgeFrequency(*B, *Choices[1]))
      std::swap(Choices[0], Choices[1]);
  }
}

void FallThroughMatching::apply() {
  MachineBasicBlock *Previous = nullptr;
  for (MachineBasicBlock *Start : Blocks)
    for (MachineBasicBlock *B = of(Start).Before ? nullptr : Start; B;
         Previous = B, B = of(B).After)
      if (Previous && Previous->getNextNode() != B)
        B->moveAfter(Previous);
}

} // namespace refold
