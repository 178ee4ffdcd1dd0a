// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Compares histories of effects. They must hold the same events in the same
// order, except that plain accesses to disjoint bytes may change places, and
// that the new code may be more strictly ordered than the old.

#include "Check/Prover.h"

using namespace llvm;

namespace refold::check {

constexpr unsigned MaxStoresCrossed = 64;
constexpr unsigned MaxExtraEvents = 4;
constexpr StringLiteral EffectsDiffer =
    "an effect is missing, added or out of order";
constexpr StringLiteral LoadMoved =
    "a load moved past something that may change what it reads";

static Value earlier(const Terms &Values, Value Event) {
  return Values.child(Event, 0);
}

static Value applyOf(const Terms &Values, Value Event) {
  return Values.child(Event, 1);
}

static bool endsInPlainStore(const Terms &Values, Value History) {
  return Values.kind(History) == TermKind::Event &&
         Values.op(applyOf(Values, History)).Does == Effect::Store;
}

/// \p History with \p Kept, latest first, added to it.
static Value withEvents(Terms &Values, Value History, ArrayRef<Value> Kept) {
  for (Value Apply : reverse(Kept))
    History = Values.event(History, Apply);
  return History;
}

/// Merging takes the stricter of two instructions, which can turn a plain load
/// or a quiet computation into an event. A fence may escape its guard.
bool Prover::mayBeExtra(Value Event) const {
  Effect Does = New.op(applyOf(New, Event)).Does;
  if (New.kind(Event) == TermKind::FloatEvent)
    return Does != Effect::Unknown;
  return Does == Effect::OrderedLoad ||
         (Does == Effect::Fence && FencesMaySpread);
}

/// How likely it is that \p Is stands for \p Was, which has its shape.
static auto resemblance(const Op &Was, const Op &Is) {
  auto SameOrder = [](const MachineMemOperand *A, const MachineMemOperand *B) {
    return A->isVolatile() == B->isVolatile() &&
           A->getMergedOrdering() == B->getMergedOrdering();
  };
  ArrayRef<MachineMemOperand *> Old = Was.Source->Accesses,
                                New = Is.Source->Accesses;
  bool OnlyOldKinds =
      all_of(New,
             [&](const MachineMemOperand *A) {
               return any_of(Old, [&](const MachineMemOperand *B) {
                 return SameOrder(A, B);
               });
             }) &&
      Old.empty() == New.empty();
  auto SameRegisters =
      count_if(zip(Was.Operands, Is.Operands), [](const auto &Pair) {
        const auto &[A, B] = Pair;
        return A.isReg() && B.isReg() && A.getReg() == B.getReg();
      });
  return std::pair(SameRegisters, OnlyOldKinds);
}

/// Guesses whether \p Event is extra although it has the shape of \p Was.
bool Prover::earlierFitsBetter(const Op &Was, Value Event) const {
  auto Fit = resemblance(Was, New.op(applyOf(New, Event)));
  for (unsigned Depth = 0; Depth != MaxExtraEvents && mayBeExtra(Event);
       ++Depth) {
    Event = earlier(New, Event);
    if (New.isLeaf(Event))
      break;
    const Op &Is = New.op(applyOf(New, Event));
    if (Is.Function == Was.Function && resemblance(Was, Is) > Fit)
      return true;
  }
  return false;
}

void Prover::checkHistories(const Claim &C) {
  bool OldKnown = !Old.isLeaf(C.Old), NewKnown = !New.isLeaf(C.New);
  // Nothing sinks past a branch, so no counterpart lies before this node.
  bool IsExtra =
      !OldKnown && Paths.Nodes[C.At].Leaves == Move::Both && mayBeExtra(C.New);
  if ((!OldKnown || !NewKnown) && !IsExtra && C.At != Product::Root)
    return moveUp(C);

  const Op *Was = OldKnown ? &Old.op(applyOf(Old, C.Old)) : nullptr;
  const Op *Is = NewKnown ? &New.op(applyOf(New, C.New)) : nullptr;
  Claim Here{C.At,
             C.Old,
             C.New,
             C.RestsOn,
             Was ? Was->Source : nullptr,
             Is ? Is->Source : nullptr};
  bool Alike = Was && Is && Was->Function == Is->Function;
  if (Is && mayBeExtra(C.New)) {
    if (Alike)
      Here.RestsOn = Guesses.record(*Was, *Is, C.RestsOn);
    if (!Alike ||
        earlierFitsBetter(*Was, C.New) != Guesses.isReversed(*Was, *Is))
      return need(Here, C.Old, earlier(New, C.New));
  }
  if (Is && endsInPlainStore(Old, C.Old))
    return checkStore(Here);
  if (!Alike)
    return fail(Here, EffectsDiffer);
  need(Here, earlier(Old, C.Old), earlier(New, C.New));
  need(Here, applyOf(Old, C.Old), applyOf(New, C.New));
}

/// Finds the new code's latest event among the old code's latest plain stores.
void Prover::checkStore(const Claim &C) {
  Value Latest = applyOf(New, C.New);
  const Op &Is = New.op(Latest);
  SmallVector<Value, 8> Crossed;
  Value History = C.Old;
  for (; endsInPlainStore(Old, History) && Crossed.size() != MaxStoresCrossed;
       History = earlier(Old, History)) {
    Value Store = applyOf(Old, History);
    const Op &Was = Old.op(Store);
    if (Was.Function == Is.Function &&
        !Accesses.apart(*Was.Source, *Is.Source)) {
      if (!all_of(Crossed, [&](Value Later) {
            return Accesses.apart(Old, Store, Later);
          }))
        return fail(C, "stores that may overlap changed places");
      need(C, withEvents(Old, earlier(Old, History), Crossed),
           earlier(New, C.New));
      Stores.notePair(Old.data(Store), New.data(Latest));
      return need(C, Store, Latest);
    }
    Crossed.push_back(Store);
  }
  if (Old.isLeaf(History) && Paths.Nodes[C.At].Lead != 0)
    return moveUp(C);
  fail(C, EffectsDiffer);
}

namespace {

bool isAccess(const Terms &Values, Value History) {
  if (Values.kind(History) != TermKind::Event)
    return false;
  Effect Does = Values.op(applyOf(Values, History)).Does;
  return Does != Effect::Fence && Does != Effect::Unknown;
}

/// The stores just before a load, back to the first event that \p Passes
/// rejects, and which of them the load cannot see.
class RecentStores {
public:
  RecentStores(Terms &Values, Value Load,
               function_ref<bool(Value, Value)> Apart,
               bool (*Passes)(const Terms &, Value) = endsInPlainStore)
      : Values(Values),
        History(Values.child(Load, Values.numChildren(Load) - 1)) {
    Progress.push_back(Values.progress(History));
    Value Rest = History;
    SmallVector<Value, 8> Updates;
    for (unsigned Depth = 0; Passes(Values, Rest) && Depth != MaxStoresCrossed;
         Rest = earlier(Values, Rest), ++Depth) {
      Value Store = applyOf(Values, Rest);
      if (Values.op(Store).Does == Effect::OrderedLoad)
        continue;
      // The load might see it through a later store that reads memory.
      if (Apart(Load, Store) &&
          all_of(Updates, [&](Value Later) { return Apart(Later, Store); })) {
        Unseen.push_back(Store);
        Progress.push_back(Progress.back() - Values.op(Store).progress());
      } else if (Values.op(Store).Source->Loads) {
        Updates.push_back(Store);
      }
    }
    ReachesLeaf = Values.isLeaf(Rest);
  }

  /// The load's memory without the \p Count latest stores that it cannot see.
  Value without(unsigned Count) const {
    SmallVector<Value, 8> Kept;
    Value Rest = History;
    for (unsigned Dropped = 0; Dropped != Count; Rest = earlier(Values, Rest))
      if (applyOf(Values, Rest) == Unseen[Dropped])
        ++Dropped;
      else
        Kept.push_back(applyOf(Values, Rest));
    return withEvents(Values, Rest, Kept);
  }

  /// Of without(N), for each N.
  SmallVector<uint32_t, 8> Progress;
  SmallVector<Value, 8> Unseen;
  bool ReachesLeaf;

private:
  Terms &Values;
  Value History;
};

} // namespace

/// The old stores that the new \p Store may be, and that \p C's load cannot
/// see.
SmallVector<OpId, 2> Prover::harmlessCounterparts(const Claim &C, Value Store) {
  auto Found = Stores.after(Old.data(C.Old), New.op(Store).Function);
  erase_if(Found, [&](OpId Was) {
    return !Accesses.apart(New, C.New, *C.OldUser, Store,
                           *Paths.Old.Code.Ops[Was].Source);
  });
  return Found;
}

void Prover::checkCounterparts() {
  for (const Crossing &Sunk : Crossings)
    if (none_of(Sunk.OldStores, [&](OpId Was) {
          return Stores.becameOnly(Was, Sunk.NewStore);
        }))
      fail(Sunk.Loads, LoadMoved);
}

/// \p C is about two plain loads. Returns false if that is all there is to do
/// for them here.
bool Prover::checkLoadedMemory(const Claim &C) {
  Value Was = Old.child(C.Old, Old.numChildren(C.Old) - 1);
  Value Is = New.child(C.New, New.numChildren(C.New) - 1);
  uint32_t Lead = Paths.Nodes[C.At].Lead;
  if (Lead + Old.progress(Was) == New.progress(Is)) {
    need(C, Was, Is);
    return true;
  }

  RecentStores OldStores(
      Old, C.Old, [&](Value A, Value B) { return Accesses.apart(Old, A, B); });
  auto Matches = [&](const RecentStores &NewStores) -> std::optional<size_t> {
    for (auto [OldCount, OldProgress] : enumerate(OldStores.Progress))
      for (auto [NewCount, NewProgress] : enumerate(NewStores.Progress))
        if (Lead + OldProgress == NewProgress) {
          need(C, OldStores.without(OldCount), NewStores.without(NewCount));
          return NewCount;
        }
    return std::nullopt;
  };
  // The old load's memory operands are this path's alone, and so more exact.
  auto PlainlyApart = [&](Value A, Value B) {
    return New.op(B).Does == Effect::Store &&
           (Accesses.apart(New, A, B) ||
            (A == C.New && Accesses.apart(*C.OldUser, *New.op(B).Source)));
  };
  if (Matches(RecentStores(New, C.New, PlainlyApart)))
    return true;

  // So are the old store's, but which one that is shows only at the end. The
  // new accesses count as ordered if merging has left them no operands.
  RecentStores NewStores(
      New, C.New,
      [&](Value A, Value B) {
        return PlainlyApart(A, B) ||
               (A == C.New && !harmlessCounterparts(C, B).empty());
      },
      isAccess);
  if (std::optional<size_t> Crossed = Matches(NewStores)) {
    for (Value Store : ArrayRef(NewStores.Unseen).take_front(*Crossed))
      if (!PlainlyApart(C.New, Store))
        Crossings.push_back(
            {C, New.data(Store), harmlessCounterparts(C, Store)});
    return true;
  }
  if (C.At != Product::Root && (OldStores.ReachesLeaf || NewStores.ReachesLeaf))
    moveUp(C);
  else
    fail(C, LoadMoved);
  return false;
}

} // namespace refold::check
