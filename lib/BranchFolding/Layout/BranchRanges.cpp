// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Moves blocks to where more jumps can take their short form.
//
//   a: jne c            6 bytes        a: jne c            2 bytes
//      jmp out                            jmp out
//   b: (200 bytes)              =>     c: X; ret
//   c: X; ret                          b: (200 bytes)
//
// Only chains that nothing falls into or out of move, so the same instructions
// are executed. A move changes only the jumps within reach of the gap that it
// leaves and the one it fills, so weighing it takes constant time.

#include "BranchFolding/FoldingContext.h"
#include "BranchFolding/Layout/BlockChains.h"

using namespace llvm;

namespace refold {

/// Bounds on the search: the chain that moves, the gaps tried for it, and the
/// chains looked at on either side of a gap.
static constexpr int MaxMovedReaches = 2;
static constexpr unsigned MaxGaps = 6, MaxNeighbours = 16;

namespace {

/// Code stays out of the way of warmer code.
enum class Hotness : uint8_t { Rare, Warm, Hot };

struct MovableChain;

struct Place {
  MovableChain *In;
  int Offset;
};

struct Jump {
  /// Where it ends.
  Place From;
  const MachineBasicBlock *To;
  /// What the short form saves.
  int Saving;
};

struct MovableChain : BlockChain {
  MovableChain *Before = nullptr, *After = nullptr;
  int Bytes = 0;
  Hotness Warmest = Hotness::Rare;
  ArrayRef<Jump> Jumps;
  /// The other ends of its far jumps.
  SmallVector<Place, 2> Partners;
  /// Where it begins: in the function at first, then from the gap last weighed.
  int Start = 0;
  unsigned NearGap = 0;
};

class BranchRangeOptimizer {
public:
  explicit BranchRangeOptimizer(FoldingContext &F)
      : F(F), Starts(F.MF.getNumBlockIDs()) {}

  void run();

private:
  bool measure();
  bool isShort(int From, int To) const { return std::abs(To - From) <= Reach; }
  const Place &targetOf(const Jump &J) const {
    return Starts[J.To->getNumber()];
  }
  int gainAfter(MovableChain &Left, MovableChain &Moved);
  void moveToBestGap(MovableChain &Moved);

  FoldingContext &F;
  SmallVector<MovableChain, 8> Chains;
  SmallVector<Jump, 32> Jumps;
  /// By block number.
  SmallVector<Place, 32> Starts;
  unsigned GapsWeighed = 0;
  /// The shortest of any jump. Those that reach further are left out.
  int Reach = INT_MAX;
};

} // namespace

static Hotness hotnessOf(const FoldingContext &F, const MachineBasicBlock &B) {
  if (F.isCold(B))
    return Hotness::Rare;
  return F.isHot(B) ? Hotness::Hot : Hotness::Warm;
}

/// Returns whether any jump is far.
bool BranchRangeOptimizer::measure() {
  const BlockOffsets &Offsets = F.Offsets.emplace(F.CFG, F.MF, F.Sizes);
  for (const BlockOffsets::Jump &J : Offsets.Jumps)
    if (J.IsFar)
      Reach = std::min(Reach, int(J.Size.Reach));
  if (Reach == INT_MAX)
    return false;
  for (BlockChain Chain : allChains(F.CFG, F.MF))
    static_cast<BlockChain &>(Chains.emplace_back()) = Chain;
  for (auto [Before, After] : zip(Chains, drop_begin(Chains))) {
    Before.After = &After;
    After.Before = &Before;
  }
  for (MovableChain &R : Chains) {
    R.Start = Offsets.startOf(*R.First);
    R.Bytes = Offsets.endOf(*R.Last) - R.Start;
    for (MachineBasicBlock &B : R.blocks()) {
      R.Warmest = std::max(R.Warmest, hotnessOf(F, B));
      Starts[B.getNumber()] = {&R, Offsets.startOf(B) - R.Start};
    }
  }
  Jumps.reserve(Offsets.Jumps.size());
  for (const BlockOffsets::Jump &Found : Offsets.Jumps) {
    if (Found.Size.Reach != unsigned(Reach))
      continue;
    MovableChain &R = *Starts[Found.From->getNumber()].In;
    const Jump &J =
        Jumps.emplace_back(Jump{{&R, Found.End - R.Start},
                                Found.To,
                                int(Found.Size.Far - Found.Size.Near)});
    R.Jumps = ArrayRef(&J - R.Jumps.size(), &J + 1);
    if (Found.IsFar && &R != targetOf(J).In) {
      R.Partners.push_back(targetOf(J));
      targetOf(J).In->Partners.push_back(J.From);
    }
  }
  return true;
}

/// The bytes saved if \p Moved, which is unlinked, follows \p Left.
int BranchRangeOptimizer::gainAfter(MovableChain &Left, MovableChain &Moved) {
  SmallVector<MovableChain *, 2 * MaxNeighbours> Near;
  int Edge = 0;
  for (MovableChain *R = &Left;
       R && Edge > -Reach && Near.size() < MaxNeighbours; R = R->Before) {
    R->Start = Edge -= R->Bytes;
    Near.push_back(R);
  }
  Edge = 0;
  for (MovableChain *R = Left.After;
       R && Edge < Reach && Near.size() < Near.capacity(); R = R->After) {
    R->Start = std::exchange(Edge, Edge + R->Bytes);
    Near.push_back(R);
  }
  Moved.Start = 0;
  Near.push_back(&Moved);
  ++GapsWeighed;
  for (MovableChain *R : Near)
    R->NearGap = GapsWeighed;

  auto Without = [](Place P) { return P.In->Start + P.Offset; };
  auto With = [&](Place P) {
    return Without(P) + (P.In != &Moved && P.In->Start >= 0 ? Moved.Bytes : 0);
  };
  int Gain = 0;
  for (MovableChain *R : Near) {
    const Jump *J = partition_point(
        R->Jumps, [&](const Jump &J) { return Without(J.From) < -Reach; });
    for (; J != R->Jumps.end() && (R == &Moved || Without(J->From) <= Reach);
         ++J) {
      Place To = targetOf(*J);
      if (To.In == R || To.In->NearGap != GapsWeighed)
        continue;
      bool WasShort = R != &Moved && To.In != &Moved &&
                      isShort(Without(J->From), Without(To));
      Gain += J->Saving * (isShort(With(J->From), With(To)) - WasShort);
    }
  }
  return Gain;
}

void BranchRangeOptimizer::moveToBestGap(MovableChain &Moved) {
  MovableChain *Home = Moved.Before;
  Home->After = Moved.After;
  if (Moved.After)
    Moved.After->Before = Home;

  SmallVector<MovableChain *, MaxGaps> Gaps;
  auto Consider = [&](MovableChain *Left) {
    if (Left && Left != Home && Gaps.size() < MaxGaps &&
        !is_contained(Gaps, Left) &&
        (!Left->After ||
         Moved.Warmest >= std::min(Left->Warmest, Left->After->Warmest)))
      Gaps.push_back(Left);
  };
  for (Place Partner : Moved.Partners) {
    if (Partner.In->Bytes - Partner.Offset <= Reach)
      Consider(Partner.In);
    if (Partner.Offset <= Reach)
      Consider(Partner.In->Before);
  }

  MovableChain *Best = Home;
  int BestGain = Gaps.empty() ? 0 : gainAfter(*Home, Moved);
  for (MovableChain *Left : Gaps)
    if (int Gain = gainAfter(*Left, Moved); Gain > BestGain) {
      Best = Left;
      BestGain = Gain;
    }
  if (Best != Home && F.Gate.admit(Rule::ShortenJumps, *Moved.First))
    Moved.moveBefore(std::next(Best->Last->getIterator()));
  else
    Best = Home;

  Moved.Before = Best;
  Moved.After = std::exchange(Best->After, &Moved);
  if (Moved.After)
    Moved.After->Before = &Moved;
}

void BranchRangeOptimizer::run() {
  if (!measure())
    return;
  for (MovableChain &R : drop_begin(Chains))
    if (!R.Partners.empty() && R.Bytes <= MaxMovedReaches * Reach &&
        R.Warmest != Hotness::Hot)
      moveToBestGap(R);
}

void shortenJumps(FoldingContext &F) {
  // A later pass sorts the blocks of funclets anew.
  if (F.afterPlacement() && F.Sizes.hasShortJumps() && !F.MF.hasEHScopes() &&
      F.Gate.enabled(Rule::ShortenJumps))
    BranchRangeOptimizer(F).run();
}

} // namespace refold
