// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Orders the blocks so that as few as possible need a jump.
//
//   a: jcc c; jmp b            a: jcc c
//   c: X; jmp a          =>    b: ret
//   b: ret                     c: X; jmp a
//
// Each block falls into at most one successor, and is fallen into from at most
// one predecessor, so the best choice is a maximum matching. It starts from the
// present order, which keeps related blocks near, and grows by augmenting
// paths. A ring of fall-throughs is then opened where that costs least, which
// rotates a loop.

#include "BranchFolding/FoldingContext.h"

using namespace llvm;

namespace refold {

namespace {

class FallThroughMatching {
public:
  explicit FallThroughMatching(FoldingContext &F);

  void grow();
  void openRings();
  void apply();

private:
  struct Links {
    /// The successors that it could fall into, the likelier first.
    SmallVector<MachineBasicBlock *, 2> Choices;
    MachineBasicBlock *Before = nullptr, *After = nullptr;
    unsigned Visit = 0;
  };

  Links &of(const MachineBasicBlock *B) { return All[B->getNumber()]; }
  void link(MachineBasicBlock *From, MachineBasicBlock *To) {
    of(From).After = To;
    of(To).Before = From;
  }
  bool augment(MachineBasicBlock *From, unsigned Depth);
  void openRing(MachineBasicBlock *Start);

  FoldingContext &F;
  SmallVector<MachineBasicBlock *, 32> Blocks;
  SmallVector<Links, 32> All;
  unsigned Visits = 0;
};

} // namespace

FallThroughMatching::FallThroughMatching(FoldingContext &F)
    : F(F), All(F.MF.getNumBlockIDs()) {
  for (MachineBasicBlock *B = &F.MF.front(); B; B = F.CFG.next(*B)) {
    Blocks.push_back(B);
    const BranchInfo &E = F.CFG[*B].Branch;
    if (E.leadsTo(F.CFG.next(*B)))
      link(B, B->getNextNode());
    // Any other block must go on falling into the one that it does.
    if (!E.isAnalyzable())
      continue;
    auto &Choices = of(B).Choices;
    for (MachineBasicBlock *To : {E.FBB, E.TBB})
      if (To && To != B && F.mayFallInto(*B, *To) &&
          (To != E.TBB || !E.FBB || F.CFG.reversed(E)))
        Choices.push_back(To);
    if (Choices.size() == 2 &&
        F.edgeFrequency(*B, *Choices[0]) < F.edgeFrequency(*B, *Choices[1]))
      std::swap(Choices[0], Choices[1]);
  }
}

/// A block has two choices at most, so the search is a path, not a tree.
bool FallThroughMatching::augment(MachineBasicBlock *From, unsigned Depth) {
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

void FallThroughMatching::grow() {
  for (MachineBasicBlock *B : Blocks)
    if (!of(B).After) {
      ++Visits;
      augment(B, 0);
    }
}

/// Links that a ring gives up may be made anew by the blocks around it, and a
/// block that can go elsewhere is the best place.
void FallThroughMatching::openRing(MachineBasicBlock *Start) {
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
  of(std::exchange(of(Best).After, nullptr)).Before = nullptr;
}

void FallThroughMatching::openRings() {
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

void FallThroughMatching::apply() {
  MachineBasicBlock *Previous = nullptr;
  for (MachineBasicBlock *Start : Blocks)
    for (MachineBasicBlock *B = of(Start).Before ? nullptr : Start; B;
         Previous = B, B = of(B).After)
      if (Previous && Previous->getNextNode() != B)
        B->moveAfter(Previous);
}

void maximizeFallThroughs(FoldingContext &F) {
  FallThroughMatching Matching(F);
  Matching.grow();
  Matching.openRings();
  Matching.apply();
  // Links the ends that opening the rings has left.
  arrangeFallThroughs(F);
  F.Offsets.reset();
}

} // namespace refold
