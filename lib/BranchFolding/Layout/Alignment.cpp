// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Placement aligns a block where little of the padding is executed. Folding
// then changes what falls into it, so the question is put again at the end.
// Only the top of a short loop is worth any executed padding at all.

#include "BranchFolding/FoldingContext.h"

using namespace llvm;

namespace refold {

/// How often the padding ahead of \p B is executed.
static float paddingFrequency(const FoldingContext &F, MachineBasicBlock &B) {
  MachineBasicBlock *Before = F.CFG.fallingInto(B);
  return Before ? F.edgeFrequency(*Before, B) : 0;
}

PaddingFrequencies measurePadding(FoldingContext &F) {
  PaddingFrequencies Found;
  F.CFG.forEachBlock([&](MachineBasicBlock &B) {
    if (B.getAlignment() > 1 && !EditableCFG::isPinned(B))
      Found.emplace_back(&B, paddingFrequency(F, B));
  });
  return Found;
}

static bool topsShortLoop(const MachineBasicBlock &Top) {
  unsigned Left = 8;
  for (const MachineBasicBlock *B = &Top; B && Left--; B = B->getNextNode())
    if (B->succ_size() <= 2 && B->isSuccessor(&Top))
      return true;
  return false;
}

void dropExecutedPadding(FoldingContext &F, const PaddingFrequencies &Before) {
  // Rounding apart.
  constexpr float Tolerance = 1.05;
  for (auto [B, Was] : Before) {
    float Allowed = topsShortLoop(*B) ? Tolerance * Was : 0;
    if (!F.CFG[*B].Removed && B->getAlignment() > 1 &&
        paddingFrequency(F, *B) > Allowed &&
        F.Gate.admit(Rule::DropPadding, *B))
      B->setAlignment(Align(1));
  }
}

} // namespace refold
