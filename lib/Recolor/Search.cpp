// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A change begins with one node that takes a color it would like. The
// neighbours that had that color go to a free one, or else to the one that was
// vacated, and so on. Nodes that were tied to a moved one follow it where that
// helps. The whole change stays only if it gains.

#include "Recolor/Search.h"
#include "Support/Trace.h"
#include <numeric>

using namespace llvm;

namespace refold::recolor {

/// Bounds on the search. Doubling them all gains about 0.1% of the bytes.
static constexpr unsigned MaxDepth = 4, MaxColorsTried = 3, MaxRounds = 3;
static constexpr int64_t StepsPerEntry = 200;

Search::Search(InterferenceGraph &Graph, ArrayRef<Preference> Preferences,
               ArrayRef<int64_t> SaveCosts)
    : Nodes(Graph.Nodes), Preferences(Preferences), SaveCosts(SaveCosts),
      Starts(Nodes.size() + 1), Moved(Nodes.size()), Due(Nodes.size(), true) {
  auto ForEachMention = [&](auto Visit) {
    for (auto [Index, P] : enumerate(Preferences))
      for (unsigned At = 0; At != Preference::Size; ++At)
        if (P.Nodes[At] >= NumColors &&
            !is_contained(ArrayRef(P.Nodes, At), P.Nodes[At]))
          Visit(P.Nodes[At], Index);
  };
  ForEachMention([&](NodeId N, unsigned) { ++Starts[N]; });
  std::partial_sum(Starts.begin(), Starts.end(), Starts.begin());
  Listed.resize_for_overwrite(Starts.back());
  ForEachMention(
      [&](NodeId N, unsigned Index) { Listed[--Starts[N]] = Index; });

  forEachColor(Graph.Pinned, [&](Color C) { ++Users[C]; });
  for (const Node &N : drop_begin(Nodes, NumColors))
    ++Users[N.Assigned];
  Due.reset(0, NumColors);
  Budget = StepsPerEntry * int64_t(Nodes.size() + Listed.size());
}

ColorSet Search::usedColors() const {
  ColorSet Used = 0;
  for (auto [C, Count] : enumerate(Users))
    Used |= Count ? setOf(C) : 0;
  return Used;
}

/// The colors of \p N that meet \p P, if the other nodes stay as they are.
ColorSet Search::satisfying(const Preference &P, NodeId N) const {
  ColorSet InSets = ~ColorSet(0), Has[Preference::Size];
  for (unsigned At = 0; At != Preference::Size; ++At) {
    Has[At] = setOf(Nodes[P.Nodes[At]].Assigned);
    InSets &=
        P.Nodes[At] == N ? P.Sets[At] : -ColorSet(!!(Has[At] & P.Sets[At]));
  }
  auto Equal = [&](unsigned At) {
    if ((P.Nodes[0] == N) != (P.Nodes[At] == N))
      return Has[P.Nodes[0] == N ? At : 0];
    return -ColorSet(Has[0] == Has[At]);
  };
  return P.Tie == SoftTie::None ? InSets
                                : isMet(P.Tie, InSets, Equal(1), Equal(2));
}

void Search::assign(NodeId N, Color C) {
  Color Was = Nodes[N].Assigned;
  assert(!Moved[N] && (Nodes[N].Allowed & setOf(C)));
  Trail.push_back({N, Was, Gain});
  Moved.set(N);
  for (unsigned Index : preferencesOf(N)) {
    ColorSet Good = satisfying(Preferences[Index], N);
    Gain +=
        Preferences[Index].Weight * (int(Good >> C & 1) - int(Good >> Was & 1));
  }
  Budget -= int64_t(preferencesOf(N).size());
  Gain += --Users[Was] ? 0 : SaveCosts[Was];
  Gain -= Users[C]++ ? 0 : SaveCosts[C];
  Nodes[N].Assigned = C;
}

void Search::rollBack(size_t Length) {
  while (Trail.size() != Length) {
    Undo Last = Trail.pop_back_val();
    --Users[std::exchange(Nodes[Last.N].Assigned, Last.Was)];
    ++Users[Last.Was];
    Moved.reset(Last.N);
    Gain = Last.GainBefore;
  }
}

/// Keeps the change that began with \p N, or takes it back.
bool Search::settle(Rule Why, NodeId N, Approval Admit) {
  if (Gain <= 0 || !Admit(Why, Nodes[N])) {
    rollBack(0);
    return false;
  }
  for (const Undo &Step : Trail) {
    Moved.reset(Step.N);
    for (NodeId Other : Nodes[Step.N].Neighbours)
      Due.set(Other);
    for (unsigned Index : preferencesOf(Step.N))
      for (NodeId Other : Preferences[Index].Nodes)
        Due[Other] = Other >= NumColors;
  }
  Trail.clear();
  Gain = 0;
  return true;
}

Color Search::bestOf(NodeId N, ColorSet Candidates) {
  if (has_single_bit(Candidates))
    return countr_zero(Candidates);
  Gains Worth;
  forEachColor(Candidates,
               [&](Color C) { Worth[C] = Users[C] ? 0 : -SaveCosts[C]; });
  for (unsigned Index : preferencesOf(N))
    forEachColor(satisfying(Preferences[Index], N) & Candidates,
                 [&](Color C) { Worth[C] += Preferences[Index].Weight; });
  Budget -= int64_t(preferencesOf(N).size());
  Color Best = countr_zero(Candidates);
  forEachColor(Candidates,
               [&](Color C) { Best = Worth[C] > Worth[Best] ? C : Best; });
  return Best;
}

/// On failure the caller must roll back.
bool Search::move(NodeId N, Color To, unsigned Depth) {
  Color From = Nodes[N].Assigned;
  assign(N, To);
  Budget -= int64_t(Nodes[N].Neighbours.size());
  for (NodeId Other : Nodes[N].Neighbours) {
    if (!declineIf(Nodes[Other].Assigned == To,
                   "the register holds another value"))
      continue;
    if (Moved[Other] || Budget < 0)
      return false;
    ColorSet Free = Nodes[Other].Allowed;
    for (NodeId Next : Nodes[Other].Neighbours)
      Free &= ~setOf(Nodes[Next].Assigned);
    Budget -= int64_t(Nodes[Other].Neighbours.size());
    if (!Free && (Depth >= MaxDepth || !(Nodes[Other].Allowed & setOf(From))))
      return false;
    if (!move(Other, Free ? bestOf(Other, Free) : From, Depth + 1))
      return false;
  }
  if (Depth < MaxDepth)
    restoreTies(N, From, Depth);
  return true;
}

void Search::restoreTies(NodeId N, Color From, unsigned Depth) {
  Color To = Nodes[N].Assigned;
  for (unsigned Index : preferencesOf(N)) {
    const Preference &P = Preferences[Index];
    if (P.Tie == SoftTie::None)
      continue;
    for (NodeId Other : P.Nodes) {
      if (Nodes[Other].Assigned != From || Moved[Other] ||
          !(Nodes[Other].Allowed & satisfying(P, Other) & setOf(To)) ||
          (satisfying(P, Other) & setOf(From)))
        continue;
      size_t Length = Trail.size();
      int64_t Before = Gain;
      if (!move(Other, To, Depth + 1) || Gain <= Before)
        rollBack(Length);
    }
  }
}

/// The rule that gains most by \p N's leaving \p Was.
Rule Search::reasonFor(NodeId N, Color Was) const {
  std::pair<int64_t, Rule> Best(0, Rule::Recolor);
  for (unsigned Index : preferencesOf(N)) {
    const Preference &P = Preferences[Index];
    ColorSet Good = satisfying(P, N);
    if ((Good & setOf(Nodes[N].Assigned)) && !(Good & setOf(Was)))
      Best = std::max(Best, std::pair(P.Weight, P.Origin));
  }
  return Best.second;
}

void Search::improve(NodeId N, Approval Admit) {
  ColorSet Own = setOf(Nodes[N].Assigned), Wished = 0;
  Gains Worth;
  for (unsigned Index : preferencesOf(N)) {
    ColorSet Good = satisfying(Preferences[Index], N);
    if (Good & Own)
      continue;
    forEachColor(Good & Nodes[N].Allowed, [&](Color C) {
      Worth[C] = (Wished & setOf(C) ? Worth[C] : 0) + Preferences[Index].Weight;
    });
    Wished |= Good & Nodes[N].Allowed;
  }
  if (!Wished)
    return;
  // Of equal colors, the one that fewest neighbours have is likeliest to work.
  std::array<unsigned, NumColors> Holders = {};
  for (NodeId Other : Nodes[N].Neighbours)
    ++Holders[Nodes[Other].Assigned];
  Budget -= int64_t(Nodes[N].Neighbours.size() + preferencesOf(N).size());
  for (unsigned Tried = 0; Wished && Tried != MaxColorsTried; ++Tried) {
    Color Best = countr_zero(Wished);
    forEachColor(Wished, [&](Color C) {
      if (std::pair(Worth[C], Holders[Best]) >
          std::pair(Worth[Best], Holders[C]))
        Best = C;
    });
    Wished &= ~setOf(Best);
    if (!move(N, Best, 0) || Gain <= 0)
      rollBack(0);
    else if (settle(reasonFor(N, Trail[0].Was), N, Admit))
      return;
  }
}

void Search::improve(Approval Admit) {
  for (unsigned Round = 0; Round != MaxRounds; ++Round)
    for (int N = Due.find_first(); N >= 0 && Budget > 0; N = Due.find_next(N)) {
      Due.reset(N);
      improve(N, Admit);
    }
}

void Search::exchange(Color A, Color B, Approval Admit) {
  for (NodeId N = NumColors; N != Nodes.size(); ++N) {
    Color From = Nodes[N].Assigned, To = From == A ? B : A;
    if (From != A && From != B)
      continue;
    if (!(Nodes[N].Allowed & setOf(To)))
      return rollBack(0);
    assign(N, To);
  }
  if (!Trail.empty())
    settle(Rule::PermuteSaved, Trail[0].N, Admit);
}

} // namespace refold::recolor
