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
//
// Many orders need equally few jumps. Where distance decides their size, a
// second start is tried, in which branches lead forward.

#include "BranchFolding/Layout/FallThroughMatching.h"

using namespace llvm;

namespace refold {

namespace {

class SizeLayout : public FallThroughMatching {
public:
  using FallThroughMatching::FallThroughMatching;

  void sortTopologically();
  void maximize() {
    grow();
    openRings();
    apply();
  }

private:
  void grow();
  void openRings();
  bool augment(MachineBasicBlock *From, unsigned Depth);
  void openRing(MachineBasicBlock *Start);
};

} // namespace

/// Starts again from a reverse post-order in which the shorter successor comes
/// first. The blocks must have been measured.
void SizeLayout::sortTopologically() {
  auto Length = [&](const MachineBasicBlock *B) {
    return std::pair(F.CFG[*B].BodyBytes, B->getNumber());
  };
  SmallVector<MachineBasicBlock *, 32> Order;
  // A block, and whether its successors are done.
  SmallVector<std::pair<MachineBasicBlock *, bool>, 32> Stack{
      {Blocks.front(), false}};
  ++Visits;
  while (!Stack.empty()) {
    auto [B, IsDone] = Stack.pop_back_val();
    if (IsDone) {
      Order.push_back(B);
    } else if (std::exchange(of(B).Visit, Visits) != Visits) {
      Stack.emplace_back(B, true);
      for (MachineBasicBlock *To : B->successors())
        Stack.emplace_back(To, false);
      sort(MutableArrayRef(Stack).take_back(B->succ_size()),
           [&](auto X, auto Y) { return Length(X.first) < Length(Y.first); });
    }
  }
  std::reverse(Order.begin(), Order.end());
  for (MachineBasicBlock *B : Blocks) {
    if (of(B).Visit != Visits)
      Order.push_back(B);
    if (is_contained(of(B).Choices, of(B).After))
      unlink(B);
  }
  assert(Order.size() == Blocks.size() && "a removed block is a successor");
  Blocks = std::move(Order);
  for (auto [From, To] : zip(Blocks, drop_begin(Blocks)))
    if (!of(From).After && !of(To).Before && is_contained(of(From).Choices, To))
      link(From, To);
}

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

/// What the jumps of the present layout take.
static int bytesOfJumps(FoldingContext &F) {
  BlockOffsets Offsets(F.CFG, F.MF, F.Sizes);
  int Bytes = 0;
  const MachineBasicBlock *Previous = nullptr;
  for (const BlockOffsets::Jump &J : Offsets.Jumps) {
    Bytes += int(J.IsFar ? J.Size.Far : J.Size.Near);
    // A block's second jump has no condition.
    if (std::exchange(Previous, J.From) != J.From)
      Bytes -= int(F.Sizes.savedByFusing(*J.From, F.CFG[*J.From].Branch.Cond,
                                         Offsets.startOf(*J.To) - J.End));
  }
  return Bytes;
}

void maximizeFallThroughs(FoldingContext &F, bool IsFinal) {
  SizeLayout Present(F);
  Present.maximize();
  if (IsFinal && F.Sizes.hasShortJumps()) {
    int Bytes = bytesOfJumps(F);
    SizeLayout Forward(F);
    Forward.sortTopologically();
    Forward.maximize();
    if (bytesOfJumps(F) >= Bytes)
      Present.apply();
  }
  // Links the ends that opening the rings has left.
  arrangeFallThroughs(F);
  F.Offsets.reset();
}

} // namespace refold
