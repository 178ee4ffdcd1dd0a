// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_SUPPORT_RULES_H
#define REFOLD_SUPPORT_RULES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <bitset>

namespace refold {

/// A part of LLVM that Refold replaces.
enum class Component { TwoAddress, BranchFolding, PowerPC };
constexpr unsigned NumComponents = 3;

/// One rewrite that has a name, an off switch and a count.
enum class Rule {
#define REFOLD_RULE(Id, Name, Tier, Summary) Id,
#include "Support/BranchFoldingRules.def"
#include "Support/PowerPCRules.def"
#include "Support/TwoAddressRules.def"
#undef REFOLD_RULE
  End
};
constexpr unsigned NumRules = static_cast<unsigned>(Rule::End);

using RuleSet = std::bitset<NumRules>;

/// -refold-conservative keeps the Stock tier only, and so does a target that
/// the tests do not execute.
enum class Tier { Stock, Bold };

struct RuleInfo {
  Rule Id;
  Component Owner;
  Tier Level;
  llvm::StringLiteral Name;
  llvm::StringLiteral Summary;
};

llvm::ArrayRef<RuleInfo> allRules();
const RuleInfo &ruleInfo(Rule R);
RuleSet boldRules();
llvm::StringRef componentName(Component C);

} // namespace refold

#endif
