// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_CHECK_LATERSTORES_H
#define REFOLD_CHECK_LATERSTORES_H

#include "Check/Terms.h"

namespace refold::check {

/// Finds the old store that a load has sunk below. The new store may have been
/// merged with other paths' since, and its memory operands then say too little.
class LaterStores {
public:
  explicit LaterStores(const Program &Old) : Old(Old) {}

  /// The plain stores of shape \p Function that follow \p Load before any
  /// branch or other event.
  llvm::SmallVector<OpId, 2> after(OpId Load, Shape Function);

  void notePair(OpId OldStore, OpId NewStore);
  /// Whether the proof took \p OldStore for \p NewStore on every path.
  bool becameOnly(OpId OldStore, OpId NewStore) const;

private:
  const Segment &segmentOf(OpId Step);

  static constexpr OpId Unpaired = ~0U, Several = ~1U;

  const Program &Old;
  std::vector<SegmentId> SegmentOf;
  std::vector<OpId> Partner;
};

} // namespace refold::check

#endif
