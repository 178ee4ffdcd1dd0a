// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_CHECK_RELATION_H
#define REFOLD_CHECK_RELATION_H

#include "Check/InstrPairing.h"

namespace refold::check {

/// Where the new code holds the old code's values at a cut point. It lists the
/// exceptions only: any other old location is undefined, or equals its
/// namesake.
class Relation {
public:
  Relation() = default;
  /// \p Renamed lists where a value may have gone. Locations from \p End on are
  /// temporaries.
  Relation(const PairedState &State, llvm::ArrayRef<Location> Renamed,
           Location End);

  bool isIdentity() const { return Exceptions.empty(); }
  size_t size() const { return Exceptions.size(); }
  /// Forgets the physical locations that are not \p Live.
  void restrictTo(const llvm::BitVector &Live);
  /// Keeps what \p Other says too. Returns whether that is less than before.
  bool meet(const Relation &Other);
  /// Makes \p State the most general one in which this holds.
  void assume(PairedState &State) const;

private:
  /// In place of a new location: the old value is undefined, or is not held,
  /// or is not held because the new code calls it undefined.
  static constexpr Location Unneeded = 0, Overwritten = ~1U, Discarded = ~0U;

  /// Old location, new location; sorted.
  llvm::SmallVector<std::pair<Location, Location>, 2> Exceptions;
};

} // namespace refold::check

#endif
