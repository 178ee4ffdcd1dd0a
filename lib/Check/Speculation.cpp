// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Check/Speculation.h"
#include <deque>
#include <map>

using namespace llvm;

namespace refold::check {
namespace {

struct Excess {
  int Count = 0;
  const Instr *Example = nullptr;
};

/// By how many loads of each shape the new code is ahead. Has no zero counts.
using Balance = std::map<Shape, Excess>;

} // namespace

template <typename Visitor>
static void forEachLoad(const Executor &Side, const Run &R, Visitor Visit) {
  Side.forEachSegment(R, [&](SegmentId Id) {
    for (const Op &Step : Side.Code.ops(Side.Code.Segments[Id]))
      if (Step.Does == Effect::Load || Step.Does == Effect::OrderedLoad)
        Visit(Step);
  });
}

static bool isBalanced(const Product &Paths, const Edge &E) {
  Shape Sum = 0;
  forEachLoad(Paths.New, E.New, [&](const Op &Load) { Sum += Load.Function; });
  forEachLoad(Paths.Old, E.Old, [&](const Op &Load) { Sum -= Load.Function; });
  return Sum == 0;
}

static void addLoads(const Product &Paths, const Edge &E, Balance &Ahead) {
  auto Count = [&](const Op &Load, int Sign) {
    Excess &Entry = Ahead[Load.Function];
    if (Sign > 0)
      Entry.Example = Load.Source;
    Entry.Count += Sign;
    if (Entry.Count == 0)
      Ahead.erase(Load.Function);
  };
  forEachLoad(Paths.Old, E.Old, [&](const Op &Load) { Count(Load, -1); });
  forEachLoad(Paths.New, E.New, [&](const Op &Load) { Count(Load, 1); });
}

/// Takes the greater count of each shape, and returns whether any rose.
static bool raise(Balance &Into, const Balance &From) {
  bool Rose = false;
  for (auto It = Into.begin(); It != Into.end();) {
    bool RisesToZero = It->second.Count < 0 && !From.count(It->first);
    It = RisesToZero ? Into.erase(It) : std::next(It);
    Rose |= RisesToZero;
  }
  for (const auto &[Load, Entry] : From) {
    auto Known = Into.find(Load);
    if (Entry.Count > (Known == Into.end() ? 0 : Known->second.Count)) {
      Into[Load] = Entry;
      Rose = true;
    }
  }
  return Rose;
}

Finding checkLoadsAreNotSpeculated(const Product &Paths) {
  BitVector Unbalanced(Paths.Edges.size());
  for (auto [Id, E] : enumerate(Paths.Edges))
    Unbalanced[Id] = !isBalanced(Paths, E);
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
      // The second case is a loop that gains a load each time round.
      if ((Count > 0 && N.Out.empty()) ||
          Count > int(Paths.New.Code.Ops.size()))
        return Objection{"a load now runs on a path that did not make it",
                         nullptr, Example, Id};
      // No load sinks past a branch, so one that is still missing was dead.
      It = Count < 0 && N.Leaves == Move::Both ? Here.erase(It) : std::next(It);
    }
    for (EdgeId Out : N.Out) {
      const Edge &E = Paths.Edges[Out];
      Balance There = Here;
      if (Unbalanced[Out])
        addLoads(Paths, E, There);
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
