// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Check/Speculation.h"
#include <deque>
#include <map>
#include <set>

using namespace llvm;

namespace refold::check {
namespace {

struct Excess {
  int Count = 0;
  const Instr *Example = nullptr;
};

/// By how many risks of each shape the new code is ahead. Has no zero counts.
using Balance = std::map<Shape, Excess>;

/// The steps that could fault or trap.
class Risks {
public:
  explicit Risks(const Product &Paths) : Paths(Paths) {
    for (const Op &Step : Paths.New.Code.Ops)
      if (Step.MayRaise)
        Trapping.insert(Step.Function);
  }

  bool areBalanced(const Edge &E) const {
    Shape Sum = 0;
    forEach(Paths.New, E.New, [&](const Op &Risk) { Sum += Risk.Function; });
    forEach(Paths.Old, E.Old, [&](const Op &Risk) { Sum -= Risk.Function; });
    return Sum == 0;
  }

  void add(const Edge &E, Balance &Ahead) const {
    auto Count = [&](const Op &Risk, int Sign) {
      Excess &Entry = Ahead[Risk.Function];
      if (Sign > 0)
        Entry.Example = Risk.Source;
      Entry.Count += Sign;
      if (Entry.Count == 0)
        Ahead.erase(Risk.Function);
    };
    forEach(Paths.Old, E.Old, [&](const Op &Risk) { Count(Risk, -1); });
    forEach(Paths.New, E.New, [&](const Op &Risk) { Count(Risk, 1); });
  }

private:
  template <typename Visitor>
  void forEach(const Executor &Side, const Run &R, Visitor Visit) const {
    Side.forEachSegment(R, [&](SegmentId Id) {
      for (const Op &Step : Side.Code.ops(Side.Code.Segments[Id]))
        if (Step.Does == Effect::Load || Step.Does == Effect::OrderedLoad ||
            Trapping.count(Step.Function))
          Visit(Step);
    });
  }

  const Product &Paths;
  /// Quiet operations of these shapes count too: merging may make them trap.
  std::set<Shape> Trapping;
};

} // namespace

/// Takes the greater count of each shape, and returns whether any rose.
static bool raise(Balance &Into, const Balance &From) {
  bool Rose = false;
  for (auto It = Into.begin(); It != Into.end();) {
    bool RisesToZero = It->second.Count < 0 && !From.count(It->first);
    It = RisesToZero ? Into.erase(It) : std::next(It);
    Rose |= RisesToZero;
  }
  for (const auto &[Risk, Entry] : From) {
    auto Known = Into.find(Risk);
    if (Entry.Count > (Known == Into.end() ? 0 : Known->second.Count)) {
      Into[Risk] = Entry;
      Rose = true;
    }
  }
  return Rose;
}

Finding checkNothingIsSpeculated(const Product &Paths) {
  Risks Taken(Paths);
  BitVector Unbalanced(Paths.Edges.size());
  for (auto [Id, E] : enumerate(Paths.Edges))
    Unbalanced[Id] = !Taken.areBalanced(E);
  if (Unbalanced.none())
    return std::nullopt;

  std::vector<std::optional<Balance>> Greatest(Paths.Nodes.size());
  Greatest[Product::Root].emplace();
  for (std::deque<NodeId> Pending{Product::Root}; !Pending.empty();
       Pending.pop_front()) {
    NodeId Id = Pending.front();
    const Node &N = Paths.Nodes[Id];
    Balance Here = *Greatest[Id];
    for (auto It = Here.begin(); It != Here.end();) {
      auto [Count, Example] = It->second;
      // The second case is a loop that gains one each time round.
      if ((Count > 0 && N.Out.empty()) ||
          Count > int(Paths.New.Code.Ops.size()))
        return VerifyFailure{
            Example->Loads
                ? "a load now runs on a path that did not make it"
                : "an operation may now trap on a path that did not run it",
            nullptr, Example, Id};
      // Nothing sinks past a branch, so one that is still missing was dead.
      It = Count < 0 && N.Leaves == Move::Both ? Here.erase(It) : std::next(It);
    }
    for (EdgeId Out : N.Out) {
      const Edge &E = Paths.Edges[Out];
      Balance There = Here;
      if (Unbalanced[Out])
        Taken.add(E, There);
      if (!Greatest[E.To])
        Greatest[E.To] = std::move(There);
      else if (!raise(*Greatest[E.To], There))
        continue;
      Pending.push_back(E.To);
    }
  }
  return std::nullopt;
}

} // namespace refold::check
