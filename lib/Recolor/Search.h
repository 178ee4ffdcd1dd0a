// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_RECOLOR_SEARCH_H
#define REFOLD_RECOLOR_SEARCH_H

#include "Recolor/Preferences.h"

namespace refold::recolor {

/// Improves a coloring by local search, within a budget that is linear in the
/// size of the graph.
class Search {
public:
  /// A use of each color costs \p SaveCosts, once.
  Search(InterferenceGraph &Graph, llvm::ArrayRef<Preference> Preferences,
         llvm::ArrayRef<int64_t> SaveCosts);

  /// Is asked before each improvement is kept.
  using Approval = llvm::function_ref<bool(Rule, const Node &)>;

  /// Exchanges two colors throughout, if that gains.
  void exchange(Color A, Color B, Approval Admit);
  void improve(Approval Admit);
  ColorSet usedColors() const;

private:
  using Gains = std::array<int64_t, NumColors>;

  llvm::ArrayRef<unsigned> preferencesOf(NodeId N) const {
    return llvm::ArrayRef(Listed).slice(Starts[N], Starts[N + 1] - Starts[N]);
  }
  ColorSet satisfying(const Preference &P, NodeId N) const;
  void assign(NodeId N, Color C);
  void rollBack(size_t Length);
  bool settle(Rule Why, NodeId N, Approval Admit);
  Rule reasonFor(NodeId N, Color Was) const;
  Color bestOf(NodeId N, ColorSet Candidates);
  bool move(NodeId N, Color To, unsigned Depth);
  void restoreTies(NodeId N, Color From, unsigned Depth);
  void improve(NodeId N, Approval Admit);

  llvm::MutableArrayRef<Node> Nodes;
  llvm::ArrayRef<Preference> Preferences;
  llvm::ArrayRef<int64_t> SaveCosts;
  llvm::SmallVector<unsigned, 0> Starts, Listed;
  std::array<unsigned, NumColors> Users = {};

  /// One step of the change that is being tried.
  struct Undo {
    NodeId N;
    Color Was;
    int64_t GainBefore;
  };
  llvm::SmallVector<Undo, 16> Trail;
  int64_t Gain = 0;
  /// The nodes on the trail, which may not move again.
  llvm::BitVector Moved;
  /// The nodes that are worth another look.
  llvm::BitVector Due;
  int64_t Budget;
};

} // namespace refold::recolor

#endif
