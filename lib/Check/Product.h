// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_CHECK_PRODUCT_H
#define REFOLD_CHECK_PRODUCT_H

#include "Check/Executor.h"
#include "Check/VerifyFailure.h"

namespace refold::check {

using NodeId = uint32_t;
using EdgeId = uint32_t;

/// The start or the end of a segment.
struct Point {
  SegmentId Segment;
  bool AtEnd;
};

/// How the two versions leave a node.
enum class Move : uint8_t {
  Walk,    ///< One or both are at a join, and go on.
  Both,    ///< Both branch, and go the same way.
  AnyWay,  ///< Only the old code branches; every way must match the new code.
  Follows, ///< Only the old code branches, as an earlier branch decided.
};

struct Node {
  Point Old, New;
  /// The way that the old code last went, if its next branch repeats the test.
  /// Such paths stay apart, since the new code may have threaded them.
  std::optional<uint8_t> Decided;
  /// The old code's progress less the new code's, on the first path here.
  uint32_t Lead = 0;
  Move Leaves = Move::Walk;
  /// For Follows: which way.
  uint8_t Way = 0;
  llvm::SmallVector<EdgeId, 2> In, Out;

  uint64_t key() const {
    auto Pack = [](Point P) { return uint64_t(P.Segment) << 1 | P.AtEnd; };
    return (Pack(Old) << 30 | Pack(New)) << 2 | Decided.value_or(2);
  }
};

struct Edge {
  NodeId From, To;
  Run Old, New;
  /// Which way the old code left From, if that is a Branch.
  uint8_t Way;
};

struct SecondGuesses {
  /// Tells like branches apart by the blocks around them. Merging tails
  /// misleads that, so it is not the first resort.
  bool GoesByBlocks = false;
  /// How many of its most likely moves to pass over, by Node::key.
  llvm::DenseMap<uint64_t, unsigned> Skipped;
};

/// Both versions run side by side: a graph whose paths pair each path of the
/// old code with one of the new. The pairing is a guess from the shape of the
/// code. The proof that follows checks it, so a bad guess can only fail.
class Product {
public:
  /// Stands before the entry, and before blocks that are reached unseen.
  static constexpr NodeId Root = 0;

  Product(Executor &Old, Executor &New, const Locations &Locs,
          const SecondGuesses &Guesses)
      : Old(Old), New(New), Locs(Locs), Guesses(Guesses) {}

  Finding build();

  /// The branch near \p Failed at which another move is most worth trying.
  std::optional<uint64_t> nextToSecondGuess(NodeId Failed) const;

  /// A node on, or after, a cycle that consists only of edges that \p Counts.
  std::optional<NodeId>
  findCycle(llvm::function_ref<bool(const Edge &)> Counts) const;
  llvm::BitVector nodesThatReachAStop() const;
  /// Whether the new code, level with the old, goes round an endless loop.
  bool spinsAlong(const Node &N) const;

  const Segment &oldSegment(const Node &N) const {
    return Old.Code.Segments[N.Old.Segment];
  }
  const Segment &newSegment(const Node &N) const {
    return New.Code.Segments[N.New.Segment];
  }
  VerifyFailure failureAt(NodeId Id, llvm::StringRef Reason) const;

  Executor &Old, &New;
  const Locations &Locs;
  std::vector<Node> Nodes;
  std::vector<Edge> Edges;
  /// If so, nothing shows which iterations belong together.
  bool DropsLastBranchOfLoop = false;

private:
  void addEdge(NodeId From, std::optional<SegmentId> OldStart,
               std::optional<SegmentId> NewStart, uint8_t Way = 0);
  Finding expand(NodeId Id);
  void walk(NodeId Id);
  Finding branchTogether(NodeId Id);
  void branchAlone(NodeId Id);

  llvm::SmallVector<Move, 3> likelyMoves(NodeId Id, bool All) const;
  bool blocksSayDropped(const Node &N) const;
  bool keepsDecidedBranch(const Node &N) const;
  std::optional<uint8_t> wayDecidedEarlier(NodeId Id) const;
  bool overwritesTested(const Run &R, const Op &Test) const;
  bool repeatsTest(const Node &N, const Op &Test) const;
  bool isRepeatedAhead(const Node &N, SegmentId Start) const;
  Finding checkDecided(NodeId Id) const;
  Finding checkNoLoopIsGone() const;

  const SecondGuesses &Guesses;
  bool DropsBranches = false;
  llvm::DenseMap<uint64_t, NodeId> Known;
};

} // namespace refold::check

#endif
