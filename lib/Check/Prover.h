// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_CHECK_PROVER_H
#define REFOLD_CHECK_PROVER_H

#include "Check/AttributeRefinement.h"
#include "Check/Disjointness.h"
#include "Check/EventGuesses.h"
#include "Check/LaterStores.h"
#include "Check/Product.h"
#include "llvm/ADT/DenseSet.h"
#include <deque>

namespace refold::check {

/// Proves that both versions have the same effects and take the same branches.
///
/// It works backwards from claims of the form "at this node, the old code's
/// value X is the new code's value Y, or undefined". If X and Y are results of
/// instructions, those must have one shape, and the claim becomes claims about
/// their inputs. If either is a leaf, the claim moves up each edge into the
/// node, with the edge's results put in for the leaves. A claim that was seen
/// before holds by induction. So only values that matter are ever compared, and
/// it does not matter where, or in which register, each was computed.
class Prover {
public:
  /// \p Shortcut proves a virtual register that both versions write in step
  /// once, rather than at each node. That also compares its dead values, so it
  /// may fail where the long way would not.
  Prover(const Product &Paths, AttributeRefinement &Attributes,
         Disjointness &Accesses, EventGuesses &Guesses, bool Shortcut);

  Finding run();
  /// What the claim that failed rested on.
  EventGuesses::Trail FailedTrail = EventGuesses::None;

private:
  struct Claim {
    NodeId At;
    Value Old, New;
    EventGuesses::Trail RestsOn = EventGuesses::None;
    /// The instructions that need the value, for the report.
    const Instr *OldUser = nullptr, *NewUser = nullptr;

    Claim leadsTo(NodeId Where, Value Was, Value Is) const {
      return {Where, Was, Is, RestsOn, OldUser, NewUser};
    }
  };

  Finding addGoals();
  void findWriters();
  void need(const Claim &Because, Value Was, Value Is);
  void fail(const Claim &C, llvm::StringRef Reason);
  bool isNew(const Claim &C);

  void check(const Claim &C);
  void checkSamePhysical(const Claim &C);
  void checkSameVirtual(const Claim &C);
  void checkUndefined(const Claim &C);
  void checkParts(const Claim &C);
  void checkInserts(const Claim &C);
  void checkApplys(Claim C);
  void moveUp(const Claim &C);
  void checkAtEntry(const Claim &C);

  // In Histories.cpp.
  void checkHistories(const Claim &C);
  bool mayBeExtra(Value Event) const;
  bool earlierFitsBetter(const Op &Was, Value Event) const;
  void checkStore(const Claim &C);
  bool checkLoadedMemory(const Claim &C);
  llvm::SmallVector<OpId, 2> harmlessCounterparts(const Claim &C, Value Store);
  void checkCounterparts();

  const Product &Paths;
  Terms &Old, &New;
  AttributeRefinement &Attributes;
  Disjointness &Accesses;
  EventGuesses &Guesses;
  bool Shortcut;
  bool FencesMaySpread;

  /// Claims that move up wait their turn, so a search that never ends in one
  /// loop cannot hide a difference elsewhere.
  llvm::SmallVector<Claim, 64> Current;
  std::deque<Claim> Waiting;
  Finding Result;

  /// Claims seen: the first for each old term, a bit for each node and physical
  /// location, and a set for the rest.
  std::vector<std::pair<NodeId, Value>> FirstClaim;
  llvm::BitVector SamePhysical;
  llvm::DenseSet<std::tuple<NodeId, Value, Value>> OtherClaims;

  /// A load sank below NewStore, which is right if that is one of OldStores.
  struct Crossing {
    Claim Loads;
    OpId NewStore;
    llvm::SmallVector<OpId, 2> OldStores;
  };
  std::vector<Crossing> Crossings;
  LaterStores Stores;

  /// For the shortcut: lists, linked by index, of the edges that write each
  /// virtual register, and the registers to which it does not apply.
  struct Writer {
    EdgeId Edge;
    uint32_t Next;
    Value Old, New;
  };
  std::vector<Writer> Writers;
  std::vector<uint32_t> FirstWriter;
  llvm::BitVector OutOfStep;
};

} // namespace refold::check

#endif
