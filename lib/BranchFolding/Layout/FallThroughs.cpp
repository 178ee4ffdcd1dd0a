// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Reorders blocks so that jumps become fall-throughs.
//
//   a: jmp c            a:
//   b: ret        =>    c: jmp b, now a fall-through
//   c: jmp b            b: ret
//
// Chains are only ever cut once and then linked end to start, so the work is
// linear and cannot cycle.

#include "BranchFolding/FoldingContext.h"
#include "BranchFolding/Layout/BlockChains.h"

using namespace llvm;

namespace refold {
namespace {

class ChainBuilder {
public:
  explicit ChainBuilder(FoldingContext &F);
  void cutBeforeExits();
  void linkJumps();
  void reverseBranches();
  void apply();

private:
  struct Links {
    MachineBasicBlock *Before = nullptr;
    MachineBasicBlock *After = nullptr;
    /// The chain's other end, valid in its first and last blocks.
    MachineBasicBlock *FarEnd = nullptr;
  };
  Links &of(const MachineBasicBlock &B) { return All[B.getNumber()]; }
  bool isExit(const MachineBasicBlock &B) const {
    return F.CFG[B].Branch.Kind == BranchKind::None;
  }
  void link(MachineBasicBlock &From, MachineBasicBlock &To);
  bool tryLink(MachineBasicBlock &From, MachineBasicBlock &To);
  bool tryReversingBranch(MachineBasicBlock &JumpBlock, MachineBasicBlock &To);
  void findEnds();

  FoldingContext &F;
  /// In the present order: the blocks that begin a chain, and those that end
  /// one by jumping.
  SmallVector<MachineBasicBlock *, 32> Starts, JumpBlocks;
  SmallVector<Links, 32> All;
  bool Changed = false;
  /// How many more blocks tryReversingBranch() may walk over.
  size_t Budget = 0;
};

} // namespace

ChainBuilder::ChainBuilder(FoldingContext &F)
    : F(F), All(F.MF.getNumBlockIDs()) {
  for (BlockChain Chain : allChains(F.CFG, F.MF)) {
    Starts.push_back(Chain.First);
    for (auto [Before, After] :
         zip(Chain.blocks(), drop_begin(Chain.blocks()))) {
      of(Before).After = &After;
      of(After).Before = &Before;
    }
  }
}

static bool endsInCall(const MachineBasicBlock &B) {
  auto Last = B.getLastNonDebugInstr();
  return Last != B.end() && Last->isCall();
}

/// An exit between a branch and its other target is usually the rare way out.
void ChainBuilder::cutBeforeExits() {
  // What follows an exit begins a chain.
  for (MachineBasicBlock *&Start : drop_begin(Starts)) {
    MachineBasicBlock *Beyond = Start, *Between = Beyond->getPrevNode();
    MachineBasicBlock *B = of(*Between).Before;
    if (!isExit(*Between) || B != Between->getPrevNode() || !B)
      continue;
    const BranchInfo &E = F.CFG[*B].Branch;
    if (E.Kind != BranchKind::Conditional || !E.leadsTo(Beyond) ||
        (E.TBB == Beyond && !F.CFG.reversed(E)))
      continue;
    if (isExit(*Beyond) && (!endsInCall(*Between) || endsInCall(*Beyond)))
      continue;
    if (!F.Gate.admit(Rule::FallThrough, *B))
      continue;
    of(*Between).Before = nullptr;
    of(*B).After = Beyond;
    of(*Beyond).Before = B;
    Start = Between;
    Changed = true;
  }
}

void ChainBuilder::findEnds() {
  for (MachineBasicBlock *First : Starts) {
    MachineBasicBlock *Last = First;
    while (of(*Last).After)
      Last = of(*Last).After;
    of(*First).FarEnd = Last;
    of(*Last).FarEnd = First;
    if (F.CFG[*Last].Branch.isAnalyzable())
      JumpBlocks.push_back(Last);
  }
}

bool FoldingContext::mayFollow(const MachineBasicBlock &From,
                               const MachineBasicBlock &To) const {
  Gate.consider(Rule::FallThrough, From);
  return !declineIf(To.isEntryBlock() || To.isEHPad() ||
                        CFG[From].Scope != CFG[To].Scope,
                    "nothing may fall into it");
}

void ChainBuilder::link(MachineBasicBlock &From, MachineBasicBlock &To) {
  MachineBasicBlock *First = of(From).FarEnd, *Last = of(To).FarEnd;
  of(From).After = &To;
  of(To).Before = &From;
  of(*First).FarEnd = Last;
  of(*Last).FarEnd = First;
  Changed = true;
}

bool ChainBuilder::tryLink(MachineBasicBlock &From, MachineBasicBlock &To) {
  if (of(To).Before || of(From).FarEnd == &To || !F.mayFallInto(From, To) ||
      !F.Gate.admit(Rule::FallThrough, From))
    return false;
  link(From, To);
  return true;
}

/// Lets \p JumpBlock fall into \p To, if the branch that does so now can fall
/// into its other target instead.
bool ChainBuilder::tryReversingBranch(MachineBasicBlock &JumpBlock,
                                      MachineBasicBlock &To) {
  MachineBasicBlock *Branching = of(To).Before;
  if (!Branching || F.CFG[*Branching].Branch.Kind != BranchKind::Conditional)
    return false;
  const BranchInfo &E = F.CFG[*Branching].Branch;
  MachineBasicBlock &Spare = E.TBB == &To ? *E.FBB : *E.TBB;
  if (of(Spare).Before || !F.mayFallInto(*Branching, Spare) ||
      !F.mayFallInto(JumpBlock, To) || !F.CFG.reversed(E))
    return false;
  float MoreTaken = F.edgeFrequency(*Branching, To) -
                    F.edgeFrequency(*Branching, Spare) -
                    F.edgeFrequency(JumpBlock, To);
  int Saved = F.jumpBytes(JumpBlock, To) + F.branchBytes(*Branching, Spare) -
              F.branchBytes(*Branching, JumpBlock);
  if (F.worth(*Branching, float(Saved), MoreTaken) <= 0)
    return false;

  MachineBasicBlock *First = Branching;
  for (; of(*First).Before && Budget; --Budget)
    First = of(*First).Before;
  if (!Budget)
    return false;
  MachineBasicBlock *Last = of(*First).FarEnd;
  // Either link would close a ring.
  if (Last == &JumpBlock || First == &Spare ||
      !F.Gate.admit(Rule::TradeFallThrough, JumpBlock))
    return false;
  of(*First).FarEnd = Branching;
  of(*Branching).FarEnd = First;
  of(*Last).FarEnd = &To;
  of(To).FarEnd = Last;
  link(*Branching, Spare);
  link(JumpBlock, To);
  return true;
}

void ChainBuilder::reverseBranches() {
  constexpr size_t StepsPerBlock = 32;
  Budget = StepsPerBlock * All.size();
  for (MachineBasicBlock *B : JumpBlocks) {
    const BranchInfo &E = F.CFG[*B].Branch;
    if (of(*B).After)
      continue;
    if (E.Kind == BranchKind::Unconditional ||
        (!tryReversingBranch(*B, *E.FBB) && F.CFG.reversed(E)))
      tryReversingBranch(*B, *E.TBB);
  }
}

void ChainBuilder::linkJumps() {
  findEnds();
  SmallVector<MachineBasicBlock *, 32> Queue(JumpBlocks);
  if (F.afterPlacement())
    sort(Queue, [&](MachineBasicBlock *A, MachineBasicBlock *B) {
      return std::make_pair(-F.CFG[*A].Frequency, A->getNumber()) <
             std::make_pair(-F.CFG[*B].Frequency, B->getNumber());
    });
  for (MachineBasicBlock *B : Queue) {
    const BranchInfo &E = F.CFG[*B].Branch;
    if (E.Kind == BranchKind::Unconditional ||
        (!tryLink(*B, *E.FBB) && F.CFG.reversed(E)))
      tryLink(*B, *E.TBB);
  }
}

void ChainBuilder::apply() {
  erase_if(Starts, [&](MachineBasicBlock *B) { return of(*B).Before; });
  if (!F.afterPlacement()) {
    auto Stays = [&](MachineBasicBlock *B) {
      return !isExit(*B) || B->isEHPad() || B->isEntryBlock();
    };
    if (!std::is_partitioned(Starts.begin(), Starts.end(), Stays) &&
        F.Gate.admit(Rule::FallThrough, F.MF.front())) {
      auto Exits = to_vector<8>(make_filter_range(Starts, std::not_fn(Stays)));
      erase_if(Starts, std::not_fn(Stays));
      Starts.append(Exits);
      Changed = true;
    }
  }
  if (!Changed)
    return;
  MachineBasicBlock *Previous = nullptr;
  for (MachineBasicBlock *Start : Starts)
    for (MachineBasicBlock *B = Start; B; Previous = B, B = of(*B).After)
      if (Previous && Previous->getNextNode() != B)
        B->moveAfter(Previous);
}

void arrangeFallThroughs(FoldingContext &F) {
  if (!F.Gate.enabled(Rule::FallThrough))
    return;
  ChainBuilder Layout(F);
  if (!F.afterPlacement())
    Layout.cutBeforeExits();
  Layout.linkJumps();
  if (F.afterPlacement() && F.Gate.enabled(Rule::TradeFallThrough))
    Layout.reverseBranches();
  Layout.apply();
}

} // namespace refold
