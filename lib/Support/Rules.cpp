// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Support/Rules.h"

using namespace llvm;

namespace refold {

static constexpr RuleInfo Rules[] = {
#define REFOLD_RULE(Id, Name, Level, Summary)                                  \
  {Rule::Id, Component::OWNER, Tier::Level, Name, Summary},
#define OWNER BranchFolding
#include "Support/BranchFoldingRules.def"
#undef OWNER
#define OWNER PowerPC
#include "Support/PowerPCRules.def"
#undef OWNER
#define OWNER TwoAddress
#include "Support/TwoAddressRules.def"
#undef OWNER
#undef REFOLD_RULE
};

ArrayRef<RuleInfo> allRules() { return Rules; }

const RuleInfo &ruleInfo(Rule R) { return Rules[static_cast<unsigned>(R)]; }

RuleSet boldRules() {
  RuleSet Bold;
  for (const RuleInfo &R : Rules)
    Bold[static_cast<unsigned>(R.Id)] = R.Level == Tier::Bold;
  return Bold;
}

StringRef componentName(Component C) {
  static constexpr StringLiteral Names[NumComponents] = {
      "two-address", "branch-folding", "powerpc"};
  return Names[static_cast<unsigned>(C)];
}

} // namespace refold
