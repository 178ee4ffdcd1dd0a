// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Reorders blocks so that jumps become fall-throughs.
//
//   a: jmp c            a:
//   b: ret        =>    c: jmp b, now a fall-through
//   c: jmp b            b: ret
//
// Blocks that fall into each other form a run. Runs are only ever cut once and
// then linked end to start, so the work is linear and cannot cycle.

#include "BranchFolding/Folder.h"

using namespace llvm;

namespace refold {
namespace {

class Runs {
public:
  explicit Runs(Folder &F);
  void cutBeforeExits();
  void linkJumps();
  void tradeJumps();
  void apply();

private:
  struct Links {
    Block *Before = nullptr;
    Block *After = nullptr;
    /// The run's other end, valid in its first and last blocks.
    Block *FarEnd = nullptr;
  };
  Links &of(const Block &B) { return All[B.getNumber()]; }
  bool isExit(const Block &B) const {
    return F.Graph[B].Out.How == Exit::Leave;
  }
  bool mayFallInto(Block &From, Block &To);
  void link(Block &From, Block &To);
  bool tryLink(Block &From, Block &To);
  bool tryTrade(Block &Jumper, Block &To);
  void findEnds();

  Folder &F;
  /// In the present order: the blocks that begin a run, and those that end one
  /// by jumping.
  SmallVector<Block *, 32> Starts, Jumpers;
  SmallVector<Links, 32> All;
  size_t Blocks = 0;
  bool Changed = false;
  /// How many more blocks tryTrade() may walk over.
  size_t Budget = 0;
};

} // namespace

Runs::Runs(Folder &F) : F(F), All(F.MF.getNumBlockIDs()) {
  for (Block *B = &F.MF.front(); B; B = F.Graph.next(*B)) {
    ++Blocks;
    if (Block *Before = F.Graph.fallingInto(*B)) {
      of(*B).Before = Before;
      of(*Before).After = B;
    } else {
      Starts.push_back(B);
    }
  }
}

static bool endsInCall(const Block &B) {
  auto Last = B.getLastNonDebugInstr();
  return Last != B.end() && Last->isCall();
}

/// An exit between a branch and its other target is usually the rare way out.
void Runs::cutBeforeExits() {
  // What follows an exit begins a run.
  for (Block *&Start : drop_begin(Starts)) {
    Block *Beyond = Start, *Between = Beyond->getPrevNode();
    Block *B = of(*Between).Before;
    if (!isExit(*Between) || B != Between->getPrevNode() || !B)
      continue;
    const Exit &E = F.Graph[*B].Out;
    if (E.How != Exit::Branch || !E.leadsTo(Beyond) ||
        (E.Taken == Beyond && !F.Graph.reversed(E)))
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

void Runs::findEnds() {
  for (Block *First : Starts) {
    Block *Last = First;
    while (of(*Last).After)
      Last = of(*Last).After;
    of(*First).FarEnd = Last;
    of(*Last).FarEnd = First;
    if (F.Graph[*Last].Out.isAnalysed())
      Jumpers.push_back(Last);
  }
}

bool Runs::mayFallInto(Block &From, Block &To) {
  // Legality: nothing falls into these.
  if (To.isEntryBlock() || To.isEHPad() ||
      F.Graph[From].Scope != F.Graph[To].Scope)
    return false;
  // Its padding would be executed.
  return To.getAlignment() == 1 || !F.afterPlacement();
}

void Runs::link(Block &From, Block &To) {
  Block *First = of(From).FarEnd, *Last = of(To).FarEnd;
  of(From).After = &To;
  of(To).Before = &From;
  of(*First).FarEnd = Last;
  of(*Last).FarEnd = First;
  Changed = true;
}

bool Runs::tryLink(Block &From, Block &To) {
  if (of(To).Before || of(From).FarEnd == &To || !mayFallInto(From, To) ||
      !F.Gate.admit(Rule::FallThrough, From))
    return false;
  link(From, To);
  return true;
}

/// Lets \p Jumper fall into \p To, if the branch that does so now can fall into
/// its other target instead.
bool Runs::tryTrade(Block &Jumper, Block &To) {
  Block *Fork = of(To).Before;
  if (!Fork || F.Graph[*Fork].Out.How != Exit::Branch)
    return false;
  const Exit &E = F.Graph[*Fork].Out;
  Block &Spare = E.Taken == &To ? *E.Other : *E.Taken;
  if (of(Spare).Before || !mayFallInto(*Fork, Spare) ||
      !mayFallInto(Jumper, To) || !F.Graph.reversed(E))
    return false;
  float MoreTaken = F.edgeFrequency(*Fork, To) - F.edgeFrequency(*Fork, Spare) -
                    F.edgeFrequency(Jumper, To);
  int Saved = int(F.Sizes.ofJump(F.distance(Jumper, To))) +
              int(F.Sizes.ofConditionalJump(F.distance(*Fork, Spare))) -
              int(F.Sizes.ofConditionalJump(F.distance(*Fork, Jumper)));
  if (F.worth(*Fork, float(Saved), MoreTaken) <= 0)
    return false;

  Block *First = Fork;
  for (; of(*First).Before && Budget; --Budget)
    First = of(*First).Before;
  if (!Budget)
    return false;
  Block *Last = of(*First).FarEnd;
  // Either link would close a ring.
  if (Last == &Jumper || First == &Spare ||
      !F.Gate.admit(Rule::TradeFallThrough, Jumper))
    return false;
  of(*First).FarEnd = Fork;
  of(*Fork).FarEnd = First;
  of(*Last).FarEnd = &To;
  of(To).FarEnd = Last;
  link(*Fork, Spare);
  link(Jumper, To);
  return true;
}

void Runs::tradeJumps() {
  constexpr size_t StepsPerBlock = 32;
  Budget = StepsPerBlock * Blocks;
  for (Block *B : Jumpers) {
    const Exit &E = F.Graph[*B].Out;
    if (of(*B).After)
      continue;
    if (E.How == Exit::Goto || (!tryTrade(*B, *E.Other) && F.Graph.reversed(E)))
      tryTrade(*B, *E.Taken);
  }
}

void Runs::linkJumps() {
  findEnds();
  SmallVector<Block *, 32> Queue(Jumpers);
  if (F.afterPlacement())
    sort(Queue, [&](Block *A, Block *B) {
      return std::make_pair(-F.Graph[*A].Frequency, A->getNumber()) <
             std::make_pair(-F.Graph[*B].Frequency, B->getNumber());
    });
  for (Block *B : Queue) {
    const Exit &E = F.Graph[*B].Out;
    if (E.How == Exit::Goto || (!tryLink(*B, *E.Other) && F.Graph.reversed(E)))
      tryLink(*B, *E.Taken);
  }
}

void Runs::apply() {
  erase_if(Starts, [&](Block *B) { return of(*B).Before; });
  if (!F.afterPlacement()) {
    auto Stays = [&](Block *B) {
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
  Block *Previous = nullptr;
  for (Block *Start : Starts)
    for (Block *B = Start; B; Previous = B, B = of(*B).After)
      if (Previous && Previous->getNextNode() != B)
        B->moveAfter(Previous);
}

void arrangeFallThroughs(Folder &F) {
  if (!F.Gate.enabled(Rule::FallThrough))
    return;
  Runs Layout(F);
  if (!F.afterPlacement())
    Layout.cutBeforeExits();
  Layout.linkJumps();
  if (F.afterPlacement() && F.Gate.enabled(Rule::TradeFallThrough))
    Layout.tradeJumps();
  Layout.apply();
}

} // namespace refold
