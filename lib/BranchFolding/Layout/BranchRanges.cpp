// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Moves blocks to where more jumps can take their short form.
//
//   a: jne c            6 bytes        a: jne c            2 bytes
//      jmp out                            jmp out
//   b: (200 bytes)              =>     c: X; ret
//   c: X; ret                          b: (200 bytes)
//
// Only runs that nothing falls into or out of move, so the same instructions
// are executed. A move changes only the jumps within reach of the gap that it
// leaves and the one it fills, so weighing it takes constant time.

#include "BranchFolding/FoldingContext.h"

using namespace llvm;

namespace refold {

static constexpr int Reach = 127;
/// Bounds on the search: the run that moves, the gaps tried for it, and the
/// runs looked at on either side of a gap.
static constexpr int MaxMovedBytes = 2 * Reach;
static constexpr unsigned MaxGaps = 6, MaxNeighbours = 16;

namespace {

/// Code stays out of the way of warmer code.
enum class Hotness : uint8_t { Rare, Warm, Hot };

struct BlockChain;

struct Place {
  BlockChain *In;
  int Offset;
};

struct Jump {
  /// Where it ends.
  Place From;
  const MachineBasicBlock *To;
  /// What the short form saves.
  int Saving;
  bool Far = false;
};

/// Blocks that fall into each other.
struct BlockChain {
  MachineBasicBlock *First = nullptr, *Last = nullptr;
  BlockChain *Before = nullptr, *After = nullptr;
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
  void findChains();
  void measure();
  void widenFarJumps();
  const Place &targetOf(const Jump &J) const {
    return Starts[J.To->getNumber()];
  }
  int gainAfter(BlockChain &Left, BlockChain &Moved);
  void moveToBestGap(BlockChain &Moved);

  FoldingContext &F;
  SmallVector<BlockChain, 8> Chains;
  SmallVector<Jump, 32> Jumps;
  /// By block number.
  SmallVector<Place, 32> Starts;
  unsigned GapsWeighed = 0;
};

} // namespace

static bool isShort(int From, int To) { return std::abs(To - From) <= Reach; }

static Hotness hotnessOf(const FoldingContext &F, const MachineBasicBlock &B) {
  constexpr float RareFrequency = 0.001;
  const BlockInfo &N = F.CFG[B];
  if (N.ForSize || N.Frequency < RareFrequency)
    return Hotness::Rare;
  return F.isHot(B) ? Hotness::Hot : Hotness::Warm;
}

void BranchRangeOptimizer::findChains() {
  for (MachineBasicBlock *B = &F.MF.front(); B; B = F.CFG.next(*B)) {
    if (!F.CFG.fallingInto(*B))
      Chains.emplace_back().First = B;
    Chains.back().Last = B;
  }
  for (auto [Before, After] : zip(Chains, drop_begin(Chains))) {
    Before.After = &After;
    After.Before = &Before;
  }
}

/// Takes every jump to be short.
void BranchRangeOptimizer::measure() {
  int Near = 2;
  for (BlockChain &R : Chains) {
    R.Start = R.Before ? R.Before->Start + R.Before->Bytes : 0;
    for (MachineBasicBlock *B = R.First; B != R.Last->getNextNode();
         B = B->getNextNode()) {
      R.Warmest = std::max(R.Warmest, hotnessOf(F, *B));
      R.Bytes += int(B->getAlignment().value() / 2);
      Starts[B->getNumber()] = {&R, R.Bytes};
      const BranchInfo &E = F.CFG[*B].Branch;
      for (const MachineInstr &MI : *B)
        if (!E.isAnalyzable() || !MI.isBranch(MachineInstr::IgnoreBundle))
          R.Bytes += int(F.Sizes.bytes(MI));
      if (!E.isAnalyzable())
        continue;
      unsigned Far = F.Sizes.jump(E.Cond).Far;
      for (const MachineBasicBlock *To : {E.TBB, E.FBB})
        if (To && To != B->getNextNode())
          Jumps.push_back({{&R, R.Bytes += Near}, To, int(Far) - Near});
    }
  }
}

void BranchRangeOptimizer::widenFarJumps() {
  for (Jump &J : Jumps)
    J.Far = !isShort(J.From.In->Start + J.From.Offset,
                     targetOf(J).In->Start + targetOf(J).Offset);
  Jump *Next = Jumps.begin();
  for (BlockChain &R : Chains) {
    Jump *First = Next;
    int Growth = 0;
    for (MachineBasicBlock *B = R.First; B != R.Last->getNextNode();
         B = B->getNextNode()) {
      int End =
          B == R.Last ? R.Bytes : Starts[B->getNextNode()->getNumber()].Offset;
      Starts[B->getNumber()].Offset += Growth;
      for (; Next != Jumps.end() && Next->From.In == &R &&
             Next->From.Offset <= End;
           ++Next)
        Next->From.Offset += Growth += Next->Far ? Next->Saving : 0;
    }
    R.Bytes += Growth;
    R.Jumps = ArrayRef(First, Next);
  }
  for (const Jump &J : Jumps)
    if (J.Far && J.From.In != targetOf(J).In) {
      J.From.In->Partners.push_back(targetOf(J));
      targetOf(J).In->Partners.push_back(J.From);
    }
}

/// The bytes saved if \p Moved, which is unlinked, follows \p Left.
int BranchRangeOptimizer::gainAfter(BlockChain &Left, BlockChain &Moved) {
  SmallVector<BlockChain *, 2 * MaxNeighbours> Near;
  int Edge = 0;
  for (BlockChain *R = &Left; R && Edge > -Reach && Near.size() < MaxNeighbours;
       R = R->Before) {
    R->Start = Edge -= R->Bytes;
    Near.push_back(R);
  }
  Edge = 0;
  for (BlockChain *R = Left.After;
       R && Edge < Reach && Near.size() < Near.capacity(); R = R->After) {
    R->Start = std::exchange(Edge, Edge + R->Bytes);
    Near.push_back(R);
  }
  Moved.Start = 0;
  Near.push_back(&Moved);
  ++GapsWeighed;
  for (BlockChain *R : Near)
    R->NearGap = GapsWeighed;

  auto Without = [](Place P) { return P.In->Start + P.Offset; };
  auto With = [&](Place P) {
    return Without(P) + (P.In != &Moved && P.In->Start >= 0 ? Moved.Bytes : 0);
  };
  int Gain = 0;
  for (BlockChain *R : Near) {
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

void BranchRangeOptimizer::moveToBestGap(BlockChain &Moved) {
  BlockChain *Home = Moved.Before;
  Home->After = Moved.After;
  if (Moved.After)
    Moved.After->Before = Home;

  SmallVector<BlockChain *, MaxGaps> Gaps;
  auto Consider = [&](BlockChain *Left) {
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

  BlockChain *Best = Home;
  int BestGain = Gaps.empty() ? 0 : gainAfter(*Home, Moved);
  for (BlockChain *Left : Gaps)
    if (int Gain = gainAfter(*Left, Moved); Gain > BestGain) {
      Best = Left;
      BestGain = Gain;
    }
  if (Best != Home && F.Gate.admit(Rule::ShortenJumps, *Moved.First))
    F.MF.splice(std::next(Best->Last->getIterator()),
                Moved.First->getIterator(),
                std::next(Moved.Last->getIterator()));
  else
    Best = Home;

  Moved.Before = Best;
  Moved.After = std::exchange(Best->After, &Moved);
  if (Moved.After)
    Moved.After->Before = &Moved;
}

void BranchRangeOptimizer::run() {
  findChains();
  if (Chains.size() < 3)
    return;
  measure();
  widenFarJumps();
  for (BlockChain &R : drop_begin(Chains))
    if (!R.Partners.empty() && R.Bytes <= MaxMovedBytes &&
        R.Warmest != Hotness::Hot)
      moveToBestGap(R);
}

void shortenJumps(FoldingContext &F) {
  // A later pass sorts the blocks of funclets anew.
  if (F.afterPlacement() && F.Sizes.jump({}).Reach == 127 &&
      !F.MF.hasEHScopes() && F.Gate.enabled(Rule::ShortenJumps))
    BranchRangeOptimizer(F).run();
}

} // namespace refold
