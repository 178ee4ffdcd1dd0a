// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Orders the blocks so that as few as possible need a jump.
//
//   a: jcc c; jmp b            a: jcc c
//   c: X; jmp a          =>    b: ret
//   b: ret                     c: X; jmp a
//
// The best choice of fall-throughs is a maximum matching. It starts from the
// present order, which keeps related blocks near, and grows by augmenting
// paths. A ring of fall-throughs is then opened where that costs least, which
// rotates a loop.

#include "BranchFolding/Layout/FallThroughMatching.h"

using namespace llvm;

namespace refold {

namespace {

class SizeLayout : public FallThroughMatching {
public:
  using FallThroughMatching::FallThroughMatching;

  void grow();
  void openRings();

private:
  bool augment(MachineBasicBlock *From, unsigned Depth);
  void openRing(MachineBasicBlock *Start);
};

} // namespace

/// A block has two choices at most, so the search is a path, not a tree.
bool SizeLayout::augment(MachineBasicBlock *From, unsigned Depth) {
  constexpr unsigned MaxDepth = 64;
  if (std::exchange(of(From).Visit, Visits) == Visits || Depth == MaxDepth)
    return false;
  for (bool Displace : {false, true})
    for (MachineBasicBlock *To : of(From).Choices)
      if (!of(To).Before || (Displace && augment(of(To).Before, Depth + 1))) {
        link(From, To);
        return true;
      }
  return false;
}

void SizeLayout::grow() {
  for (MachineBasicBlock *B : Blocks)
    if (!of(B).After) {
      ++Visits;
      augment(B, 0);
    }
}

/// Links that a ring gives up may be made anew by the blocks around it, and a
/// block that can go elsewhere is the best place.
void SizeLayout::openRing(MachineBasicBlock *Start) {
  MachineBasicBlock *Best = nullptr, *B = Start;
  std::pair<int, float> BestScore;
  do {
    MachineBasicBlock *To = of(B).After;
    int Relinks =
        any_of(of(B).Choices, [&](auto *S) { return !of(S).Before; }) +
        any_of(To->predecessors(), [&](MachineBasicBlock *P) {
          return !of(P).After && is_contained(of(P).Choices, To);
        });
    std::pair Score(Relinks, -F.edgeFrequency(*B, *To));
    if (F.CFG[*B].Branch.isAnalyzable() && (!Best || Score > BestScore))
      std::tie(Best, BestScore) = std::pair(B, Score);
    B = To;
  } while (B != Start);
  assert(Best && "the present layout has no ring");
  unlink(Best);
}

void SizeLayout::openRings() {
  ++Visits;
  for (MachineBasicBlock *Start : Blocks) {
    MachineBasicBlock *B = Start;
    bool IsNew = of(B).Visit != Visits;
    while (B && std::exchange(of(B).Visit, Visits) != Visits)
      B = of(B).After;
    if (IsNew && B == Start)
      openRing(Start);
  }
}

void maximizeFallThroughs(FoldingContext &F) {
  SizeLayout Matching(F);
  Matching.grow();
  Matching.openRings();
  Matching.apply();
  // Links the ends that opening the rings has left.
  arrangeFallThroughs(F);
  F.Offsets.reset();
}

} // namespace refold
