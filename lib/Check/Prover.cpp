// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Check/Prover.h"

using namespace llvm;

namespace refold::check {

constexpr StringLiteral DifferentValue = "an input has a different value";
constexpr StringLiteral LostValue =
    "a real value is read as undefined (an undef, kill or dead flag, or a "
    "live-in list, is wrong)";

static bool isFence(const Op &Step) { return Step.Does == Effect::Fence; }

static int countFences(const Executor &Side, const Run &R) {
  int Count = 0;
  Side.forEachSegment(R, [&](SegmentId Id) {
    Count += int(count_if(Side.Code.ops(Side.Code.Segments[Id]), isFence));
  });
  return Count;
}

/// Whether the new code gets ahead of the old in fences. If it never does, a
/// fence that seems extra before a load is one that the load has sunk below.
static bool spreadsAFence(const Product &Paths) {
  if (none_of(Paths.Edges, [&](const Edge &E) {
        return countFences(Paths.Old, E.Old) != 0;
      }))
    return false;
  std::vector<std::optional<int>> Ahead(Paths.Nodes.size());
  Ahead[Product::Root] = 0;
  return any_of(Paths.Edges, [&](const Edge &E) {
    int Count = Ahead[E.From].value_or(0) + countFences(Paths.New, E.New) -
                countFences(Paths.Old, E.Old);
    return std::exchange(Ahead[E.To], Count).value_or(Count) != Count ||
           (Count > 0 && Paths.Nodes[E.To].Leaves == Move::Both);
  });
}

Prover::Prover(const Product &Paths, AttributeRefinement &Attributes,
               Disjointness &Accesses, EventGuesses &Guesses, bool Shortcut)
    : Paths(Paths), Old(Paths.Old.Values), New(Paths.New.Values),
      Attributes(Attributes), Accesses(Accesses), Guesses(Guesses),
      Shortcut(Shortcut), FencesMaySpread(spreadsAFence(Paths)),
      SamePhysical(Paths.Nodes.size() * Paths.Locs.numPhysical()),
      Stores(Paths.Old.Code) {}

void Prover::fail(const Claim &C, StringRef Reason) {
  if (Result)
    return;
  Result = VerifyFailure{Reason, C.OldUser, C.NewUser, C.At};
  FailedTrail = C.RestsOn;
}

bool Prover::isNew(const Claim &C) {
  constexpr std::pair<NodeId, Value> None{~0U, 0};
  if (C.Old >= FirstClaim.size())
    FirstClaim.resize(Old.size(), None);
  std::pair<NodeId, Value> &First = FirstClaim[C.Old];
  if (First == None) {
    First = {C.At, C.New};
    return true;
  }
  return First != std::pair(C.At, C.New) &&
         OtherClaims.insert({C.At, C.Old, C.New}).second;
}

void Prover::need(const Claim &Because, Value Was, Value Is) {
  if (Was == Old.undefined())
    return;
  if (Old.kind(Was) == TermKind::Part && New.kind(Is) == TermKind::Part &&
      Old.data(Was) == New.data(Is)) {
    Was = Old.child(Was, 0);
    Is = New.child(Is, 0);
  }
  // Dropping what is already known saves most of the queueing.
  if (Was == Is && !Paths.Locs.isVirtual(Was)
          ? SamePhysical[Because.At * Paths.Locs.numPhysical() + Was]
          : Was < FirstClaim.size() &&
                FirstClaim[Was] == std::pair(Because.At, Is))
    return;
  Current.push_back(Because.leadsTo(Because.At, Was, Is));
}

void Prover::findWriters() {
  FirstWriter.resize(Paths.Locs.size());
  OutOfStep.resize(Paths.Locs.size());
  Writers.resize(1);
  for (auto [Id, E] : enumerate(Paths.Edges)) {
    auto NewWrites = Paths.New.virtualWrites(E.New);
    auto SkipNewWritesBelow = [&](Location Limit) {
      for (; !NewWrites.empty() && NewWrites[0].first < Limit;
           NewWrites = NewWrites.drop_front())
        OutOfStep.set(NewWrites[0].first);
    };
    for (auto [L, Was] : Paths.Old.virtualWrites(E.Old)) {
      SkipNewWritesBelow(L);
      Value Is = L;
      if (!NewWrites.empty() && NewWrites[0].first == L) {
        Is = NewWrites[0].second;
        NewWrites = NewWrites.drop_front();
      }
      if (Was == Old.undefined())
        continue;
      if (Is == L || Is == New.undefined())
        OutOfStep.set(L);
      Writers.push_back({EdgeId(Id), FirstWriter[L], Was, Is});
      FirstWriter[L] = Writers.size() - 1;
    }
    SkipNewWritesBelow(Paths.Locs.size());
  }
}

void Prover::checkAtEntry(const Claim &C) {
  Value Source = C.Old;
  while (Old.isOpen(Source) && !Old.isLeaf(Source))
    Source = Old.child(Source, 0);
  if (Old.isLeaf(Source) && (C.Old == C.New || Paths.Locs.isVirtual(Source)))
    return;
  fail(C, C.New == New.undefined() ? LostValue : DifferentValue);
}

void Prover::moveUp(const Claim &C) {
  if (C.At == Product::Root)
    return checkAtEntry(C);
  for (EdgeId In : Paths.Nodes[C.At].In) {
    const Edge &E = Paths.Edges[In];
    auto Before = [&](Executor &Side, const Run &R, Value V) {
      if (R.NumSegments == 0)
        return V;
      if (Side.Values.isLeaf(V))
        return Side.valueAfter(R, V);
      return Side.Values.substitute(
          V, In, [&](Location L) { return Side.valueAfter(R, L); });
    };
    Claim Earlier = C.leadsTo(E.From, Before(Paths.Old, E.Old, C.Old),
                              Before(Paths.New, E.New, C.New));
    if (Old.isLeaf(C.Old) && New.isLeaf(C.New))
      Current.push_back(Earlier);
    else
      Waiting.push_back(Earlier);
  }
}

/// Most claims are of this kind, and pass most edges untouched.
void Prover::checkSamePhysical(const Claim &C) {
  Location L = C.Old;
  SmallVector<NodeId, 16> Pending;
  auto Reach = [&](NodeId Id) {
    unsigned Bit = Id * Paths.Locs.numPhysical() + L;
    if (!SamePhysical[Bit])
      Pending.push_back(Id);
    SamePhysical.set(Bit);
  };
  for (Reach(C.At); !Pending.empty();)
    for (EdgeId In : Paths.Nodes[Pending.pop_back_val()].In) {
      const Edge &E = Paths.Edges[In];
      Value Was = Paths.Old.physicalAfter(E.Old, L);
      Value Is = Paths.New.physicalAfter(E.New, L);
      if (Was == L && Is == L)
        Reach(E.From);
      else
        need(C.leadsTo(E.From, Was, Is), Was, Is);
    }
}

void Prover::checkSameVirtual(const Claim &C) {
  Location L = C.Old;
  if (!Shortcut || OutOfStep[L]) {
    if (isNew(C))
      moveUp(C);
    return;
  }
  for (uint32_t Next = std::exchange(FirstWriter[L], 0); Next != 0;
       Next = Writers[Next].Next) {
    const Writer &W = Writers[Next];
    Current.push_back(C.leadsTo(Paths.Edges[W.Edge].From, W.Old, W.New));
  }
}

/// The new value is undefined, so every lane of the old one must be too.
void Prover::checkUndefined(const Claim &C) {
  if (Old.isOpen(C.Old))
    return moveUp(C);
  TermKind Kind = Old.kind(C.Old);
  if (Kind == TermKind::Insert) {
    need(C, Old.child(C.Old, 0), C.New);
    return need(C, Old.child(C.Old, 1), C.New);
  }
  if (Kind != TermKind::Extract ||
      Old.kind(Old.child(C.Old, 0)) != TermKind::Insert)
    return fail(C, LostValue);
  Value Whole = Old.child(C.Old, 0);
  const TargetRegisterInfo &TRI = Paths.Locs.TRI;
  LaneBitmask Read = TRI.getSubRegIndexLaneMask(Old.data(C.Old));
  LaneBitmask Written = TRI.getSubRegIndexLaneMask(Old.data(Whole));
  if ((Read & Written).any())
    need(C, Old.child(Whole, 1), C.New);
  if ((Read & ~Written).any())
    need(C, Old.extract(Old.child(Whole, 0), Old.data(C.Old)), C.New);
}

void Prover::checkParts(const Claim &C) {
  unsigned Count = Old.kind(C.Old) == TermKind::Tuple ? Old.numChildren(C.Old)
                                                      : New.numChildren(C.New);
  if (New.kind(C.New) == TermKind::Tuple && New.numChildren(C.New) != Count)
    return fail(C, DifferentValue);
  for (unsigned Index = 0; Index != Count; ++Index)
    need(C, Old.part(C.Old, Index, Count), New.part(C.New, Index, Count));
}

/// Either side may spell out a lane that is undefined, or leave it out.
void Prover::checkInserts(const Claim &C) {
  bool OldInserts = Old.kind(C.Old) == TermKind::Insert;
  bool NewInserts = New.kind(C.New) == TermKind::Insert;
  if (OldInserts && NewInserts && Old.data(C.Old) == New.data(C.New)) {
    need(C, Old.child(C.Old, 0), New.child(C.New, 0));
    need(C, Old.child(C.Old, 1), New.child(C.New, 1));
  } else if (NewInserts &&
             (!OldInserts || New.child(C.New, 1) == New.undefined())) {
    need(C, C.Old, New.child(C.New, 0));
    need(C, Old.extract(C.Old, New.data(C.New)), New.undefined());
  } else {
    need(C, Old.child(C.Old, 0), C.New);
    need(C, Old.child(C.Old, 1), New.undefined());
  }
}

void Prover::checkApplys(Claim C) {
  const Op &Was = Old.op(C.Old), &Is = New.op(C.New);
  C.OldUser = Was.Source;
  C.NewUser = Is.Source;
  if (Was.Function != Is.Function ||
      Old.numChildren(C.Old) != New.numChildren(C.New))
    return fail(C, "a value comes from a different operation");
  if (StringRef Problem = Attributes.compare(Was, Is); !Problem.empty())
    return fail(C, Problem);

  unsigned NumInputs = Old.numChildren(C.Old) - 1;
  if (Was.Does == Effect::Load || Was.Does == Effect::Store) {
    if (Was.Source->Loads && !Was.Source->Invariant && !checkLoadedMemory(C))
      return;
  } else {
    need(C, Old.child(C.Old, NumInputs), New.child(C.New, NumInputs));
  }
  for (unsigned Index = 0; Index != NumInputs; ++Index)
    need(C, Old.child(C.Old, Index), New.child(C.New, Index));
}

static bool isEvent(TermKind Kind) {
  return Kind == TermKind::Event || Kind == TermKind::FloatEvent;
}

void Prover::check(const Claim &C) {
  if (C.Old == Old.undefined())
    return;
  if (Old.isLeaf(C.Old) && C.Old == C.New)
    return Paths.Locs.isVirtual(C.Old) ? checkSameVirtual(C)
                                       : checkSamePhysical(C);
  if (!isNew(C))
    return;
  TermKind Was = Old.kind(C.Old), Is = New.kind(C.New);
  if (Was == TermKind::Apply && Is == TermKind::Apply)
    return checkApplys(C);
  if (Was == TermKind::Tuple || Is == TermKind::Tuple)
    return checkParts(C);
  if (Is == TermKind::Undefined)
    return checkUndefined(C);
  if (isEvent(Was) || isEvent(Is))
    return checkHistories(C);

  bool OldOpen = Old.isOpen(C.Old), NewOpen = New.isOpen(C.New);
  bool Alike = Was == Is && Was != TermKind::Leaf && Was != TermKind::Insert &&
               Old.data(C.Old) == New.data(C.New);
  if (Alike && (OldOpen == NewOpen || Was == TermKind::Part))
    return need(C, Old.child(C.Old, 0), New.child(C.New, 0));
  if (OldOpen || NewOpen)
    return moveUp(C);
  if (Was == TermKind::Insert || Is == TermKind::Insert)
    return checkInserts(C);
  fail(C, DifferentValue);
}

/// Equal histories at each Stop vouch for every path that could reach one.
/// Endless loops are compared wherever both versions have come equally far.
Finding Prover::addGoals() {
  BitVector ReachesStop = Paths.nodesThatReachAStop();
  BitVector Compared(Paths.Nodes.size());
  for (auto [Id, N] : enumerate(Paths.Nodes)) {
    if (N.Leaves != Move::Both && !Paths.spinsAlong(N))
      continue;
    auto Add = [&, Id = Id](Location L) {
      Waiting.push_back({NodeId(Id), L, L});
    };
    Ending Ends = Paths.oldSegment(N).Ends;
    if (N.Leaves == Move::Both &&
        (Ends == Ending::Branch || Ends == Ending::Choice))
      Add(Decision);
    if (N.Out.empty() || (!ReachesStop[Id] && N.Lead == 0)) {
      Add(FloatStatus);
      Add(Memory);
      Compared.set(Id);
    }
  }
  if (!ReachesStop.all() && Paths.findCycle([&](const Edge &E) {
        return !ReachesStop[E.From] && !Compared[E.From];
      }))
    return undecided("an endless loop has no point at which to compare");
  return std::nullopt;
}

Finding Prover::run() {
  Attributes.reset();
  if (Shortcut)
    findWriters();
  Finding Incomplete = addGoals();
  // Far above what the live ranges of ordinary code need, and still linear.
  size_t Size = Paths.Old.Code.Ops.size() + Paths.Edges.size();
  size_t MaxTerms = Old.size() + New.size() + 256 * Size + 65536;
  for (; !Waiting.empty() && !Result; Waiting.pop_front()) {
    Current.push_back(Waiting.front());
    while (!Current.empty() && !Result) {
      check(Current.pop_back_val());
      if (Old.size() + New.size() + OtherClaims.size() > MaxTerms && !Result)
        return undecided("the proof grew too large");
    }
  }
  checkCounterparts();
  return Result ? Result : Incomplete;
}

} // namespace refold::check
