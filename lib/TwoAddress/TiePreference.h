// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_TWOADDRESS_TIEPREFERENCE_H
#define REFOLD_TWOADDRESS_TIEPREFERENCE_H

#include "TwoAddress/ValueFlow.h"
#include <optional>

namespace refold::twoaddr {

/// Judges the inputs that die at one tie by how well they suit its result.
/// Each answer is the rule that asks for the change, if any does.
class TiePreference {
public:
  TiePreference(const Context &C, RegisterEvents &Events, const ValueFlow &Flow,
                const Tie &T)
      : C(C), Events(Events), Flow(Flow), T(T), Ends(Flow.goals(T)) {}

  /// Whether \p Other should take the place of the tied source.
  std::optional<Rule> reasonToTie(llvm::Register Other) const;
  /// Whether the tied source is so ill suited that a copy will remain.
  std::optional<Rule> reasonToUntie() const;

private:
  int localFit(const Origin &From) const;
  int chainFit(const Origin &From) const;
  bool risksSpill(const Origin &From) const;
  bool closesCycle(const Origin &From) const;

  const Context &C;
  RegisterEvents &Events;
  const ValueFlow &Flow;
  Tie T;
  Goals Ends;
};

} // namespace refold::twoaddr

#endif
