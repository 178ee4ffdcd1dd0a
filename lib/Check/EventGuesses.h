// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_CHECK_EVENTGUESSES_H
#define REFOLD_CHECK_EVENTGUESSES_H

#include "llvm/ADT/DenseSet.h"
#include <vector>

namespace refold::check {

struct Op;

/// An event of the new code may be the counterpart of an old one, or an extra
/// one that looks like it. Either answer is safe to try. This remembers which
/// answers a failed proof rested on, so that the next attempt can differ.
class EventGuesses {
public:
  /// Stands for a guess and all that it rests on.
  using Trail = uint32_t;
  static constexpr Trail None = 0;

  Trail record(const Op &Old, const Op &New, Trail Earlier) {
    Made.push_back({{&Old, &New}, Earlier});
    return Made.size();
  }
  bool isReversed(const Op &Old, const Op &New) const {
    return Reversed.contains({&Old, &New});
  }

  /// Backtracks. Returns false if every guess of \p Failed was tried both ways.
  bool revise(Trail Failed) {
    llvm::SmallVector<Question, 4> Exhausted;
    for (; Failed != None; Failed = Made[Failed - 1].second) {
      Question Latest = Made[Failed - 1].first;
      if (Reversed.insert(Latest).second)
        break;
      Exhausted.push_back(Latest);
    }
    for (Question Later : Exhausted)
      Reversed.erase(Later);
    Made.clear();
    return Failed != None;
  }

private:
  using Question = std::pair<const Op *, const Op *>;
  std::vector<std::pair<Question, Trail>> Made;
  llvm::DenseSet<Question> Reversed;
};

} // namespace refold::check

#endif
