// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Improves stock's placement, once folding has changed the blocks under it.
//
//   rare: X                      often: Y
//   s:    ret             =>     s:     ret
//   often: Y; jmp s              rare:  X; jmp s
//
// A fall-through is worth the jump and the taken branch that it saves, by their
// frequency, and the jump's bytes. A block that jumps takes the place of the
// one that falls into its target. That one falls into its other successor
// instead, and so on. The whole change stays only if it gains.

#include "BranchFolding/Layout/BlockChains.h"
#include "BranchFolding/Layout/FallThroughMatching.h"

using namespace llvm;

namespace refold {

/// Bounds on the search: the fall-throughs that one change makes, and rounds.
static constexpr unsigned MaxLinks = 6, MaxRounds = 2;
/// What an executed jump costs, besides being a taken branch.
static constexpr float JumpCost = 2;
/// What the bytes of a jump are worth, in taken branches per call.
static constexpr float JumpPrice = 1;
/// The same for the longer branches that come of moving code about.
static constexpr float MovePrice = 0.5;
/// Where a profile finds code hot, bytes only break ties.
static constexpr float HotWeight = 1000;
/// The odds are mostly guesses, so a close call is left as it is.
static constexpr float Margin = 1.1;

namespace {

class SpeedLayout : public FallThroughMatching {
public:
  using FallThroughMatching::FallThroughMatching;

  bool improve();

private:
  using Link = std::pair<MachineBasicBlock *, MachineBasicBlock *>;

  float worth(MachineBasicBlock *From, MachineBasicBlock *To) const;
  float loss(MachineBasicBlock *From) {
    return Margin * worth(From, of(From).After);
  }
  float plan(Link First, SmallVectorImpl<Link> &Path);
  MachineBasicBlock *cheapestCut(MachineBasicBlock *Start);
  bool tryLink(Link First);

  /// How many more blocks the search for rings may walk over.
  int64_t Budget = 64 * int64_t(Blocks.size());
};

} // namespace

float SpeedLayout::worth(MachineBasicBlock *From, MachineBasicBlock *To) const {
  const BlockInfo &N = F.CFG[*From];
  float Taken = F.edgeFrequency(*From, *To);
  // A branch that falls into neither target jumps to the rarer.
  float Jumps = N.Branch.Kind == BranchKind::Conditional
                    ? std::min(Taken, N.Frequency - Taken)
                    : Taken;
  if (N.ForSize)
    return JumpPrice;
  return JumpPrice +
         (F.isMeasuredHot(*From) ? HotWeight : 1) * (Taken + JumpCost * Jumps);
}

/// Finds the links that best follow from \p First, and returns their gain.
float SpeedLayout::plan(Link First, SmallVectorImpl<Link> &Path) {
  float Gain = 0, BestGain = 0;
  size_t BestLength = 0;
  ++Visits;
  for (auto [From, To] = First; Path.size() != MaxLinks;) {
    of(From).Visit = Visits;
    MachineBasicBlock *Displaced = of(To).Before;
    if (Displaced && (of(Displaced).Visit == Visits ||
                      !F.CFG[*Displaced].Branch.isAnalyzable()))
      break;
    if (!Path.empty() && To->getAlignment() > 1)
      break;
    Path.emplace_back(From, To);
    Gain += worth(From, To) - (Displaced ? loss(Displaced) : 0);
    if (float Net = Gain - (Displaced ? MovePrice : 0); Net > BestGain)
      std::tie(BestGain, BestLength) = std::pair(Net, Path.size());
    if (!Displaced)
      break;
    ArrayRef<MachineBasicBlock *> Others = of(Displaced).Choices;
    if (Others.empty() || (Others.front() == To && Others.back() == To))
      break;
    From = Displaced;
    To = Others.front() == To ? Others.back() : Others.front();
  }
  Path.truncate(BestLength);
  return BestGain;
}

/// The block after which the ring that \p Start is in is best opened, or null
/// if it is in none. The answer counts only while there is budget left.
MachineBasicBlock *SpeedLayout::cheapestCut(MachineBasicBlock *Start) {
  MachineBasicBlock *B = Start;
  do
    B = of(B).After;
  while (B && B != Start && --Budget > 0);
  if (B != Start)
    return nullptr;
  MachineBasicBlock *Cheapest = Start;
  for (B = of(Start).After; B != Start; B = of(B).After)
    if (F.CFG[*B].Branch.isAnalyzable() && loss(B) < loss(Cheapest))
      Cheapest = B;
  return Cheapest;
}

bool SpeedLayout::tryLink(Link First) {
  SmallVector<Link, MaxLinks> Path;
  float Gain = plan(First, Path);
  if (Path.empty())
    return false;
  SmallVector<Link, 16> Undo;
  auto Unlink = [&](MachineBasicBlock *From) {
    Undo.emplace_back(From, of(From).After);
    unlink(From);
  };
  for (auto [From, To] : Path) {
    if (of(To).Before)
      Unlink(of(To).Before);
    Unlink(From);
    link(From, To);
  }
  MachineBasicBlock *OldTop = First.second, *NewTop = nullptr;
  for (MachineBasicBlock *From : make_first_range(Path))
    if (MachineBasicBlock *Cut = cheapestCut(From)) {
      Gain -= loss(Cut) + MovePrice;
      NewTop = From == First.first ? of(Cut).After : NewTop;
      Unlink(Cut);
    }
  // Padding must not be executed, so a rotated loop takes its alignment along.
  bool IsAligned = OldTop->getAlignment() > 1;
  if (Gain <= 0 || Budget <= 0 || (IsAligned && !NewTop) ||
      !F.Gate.admit(Rule::SpeedLayout, *First.first)) {
    for (auto [From, To] : reverse(Undo)) {
      unlink(From);
      if (To)
        link(From, To);
    }
    return false;
  }
  if (IsAligned && NewTop != OldTop) {
    NewTop->setAlignment(OldTop->getAlignment(),
                         OldTop->getMaxBytesForAlignment());
    OldTop->setAlignment(Align(1));
  }
  return true;
}

bool SpeedLayout::improve() {
  bool Changed = false;
  for (unsigned Round = 0; Round != MaxRounds && (!Round || Changed); ++Round)
    for (MachineBasicBlock *B : Blocks)
      for (MachineBasicBlock *To : of(B).Choices)
        Changed |= !of(B).After && Budget > 0 && tryLink({B, To});
  return Changed;
}

void favorFrequentEdges(FoldingContext &F) {
  if (!F.Gate.enabled(Rule::SpeedLayout))
    return;
  if (SpeedLayout Layout(F); Layout.improve()) {
    Layout.apply();
    F.Offsets.reset();
  }
  for (BlockChain Chain : allChains(F.CFG, F.MF)) {
    MachineBasicBlock &B = *Chain.Last;
    const BranchInfo &E = F.CFG[B].Branch;
    if (E.Kind == BranchKind::Conditional && !F.isCold(B) &&
        F.edgeFrequency(B, *E.FBB) > F.edgeFrequency(B, *E.TBB) &&
        F.Gate.admit(Rule::SpeedLayout, B))
      F.CFG.reverseBranch(B);
  }
}

} // namespace refold
