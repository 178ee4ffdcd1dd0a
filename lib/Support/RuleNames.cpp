// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Support/RuleNames.h"
#include "Support/Options.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace refold {

/// Rules of earlier releases, which builds may still name.
static constexpr StringLiteral RemovedRules[] = {
    "bare-fence", "early-hoist", "early-sink", "placeholder-block"};

StringRef nearestName(StringRef Typed, ArrayRef<StringRef> Known) {
  std::pair<size_t, StringRef> Best{Typed.size() / 2 + 1, ""};
  for (StringRef Name : Known)
    Best = std::min(Best, {Typed.edit_distance_insensitive(Name), Name});
  return Best.second;
}

[[noreturn]] static void reportUnknown(StringRef Name, const Twine &Origin) {
  SmallVector<StringRef> Known{"all"};
  for (unsigned C = 0; C != NumComponents; ++C)
    Known.push_back(componentName(static_cast<Component>(C)));
  for (const RuleInfo &R : allRules())
    Known.push_back(R.Name);
  StringRef Nearest = nearestName(Name, Known);
  reportSetupError(
      Origin + ": unknown name '" + Name +
      "'; known names: " + join(Known, ", ") +
      (Nearest.empty() ? "" : "\nDid you mean '" + Nearest.str() + "'?"));
}

RuleSelection parseRuleName(StringRef Name, const Twine &Origin) {
  RuleSelection Named;
  for (unsigned C = 0; C != NumComponents; ++C)
    Named.Components[C] =
        Name == "all" || Name == componentName(static_cast<Component>(C));
  for (const RuleInfo &R : allRules())
    Named.Rules[static_cast<unsigned>(R.Id)] =
        Name == R.Name || Named.Components[static_cast<unsigned>(R.Owner)];
  if (Named.Rules.none() && !is_contained(RemovedRules, Name))
    reportUnknown(Name, Origin);
  return Named;
}

} // namespace refold
