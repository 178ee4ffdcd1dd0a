// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_SUPPORT_RULENAMES_H
#define REFOLD_SUPPORT_RULENAMES_H

#include "Support/Rules.h"

namespace llvm {
class Twine;
} // namespace llvm

namespace refold {

struct RuleSelection {
  std::bitset<NumComponents> Components;
  /// With all those of the components.
  RuleSet Rules;
};

/// What \p Name stands for: a rule, a component, or `all`. Any other name is a
/// set-up error, said to come from \p Origin.
RuleSelection parseRuleName(llvm::StringRef Name, const llvm::Twine &Origin);

/// The one of \p Known that \p Typed was likely meant to be, or else "".
llvm::StringRef nearestName(llvm::StringRef Typed,
                            llvm::ArrayRef<llvm::StringRef> Known);

} // namespace refold

#endif
