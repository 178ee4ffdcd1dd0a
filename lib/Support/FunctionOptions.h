// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_SUPPORT_FUNCTIONOPTIONS_H
#define REFOLD_SUPPORT_FUNCTIONOPTIONS_H

#include "Support/Rules.h"
#include <string>
#include <vector>

namespace llvm {
class Function;
class Twine;
} // namespace llvm

namespace refold {

/// The IR attribute that leaves a function to stock.
constexpr llvm::StringLiteral DisableAttribute = "refold-disable";
/// The IR attribute that holds a function's options, as text() gives them.
constexpr llvm::StringLiteral OptionsAttribute = "refold-options";

/// The options that can differ between functions, and so travel in the IR to
/// the process that generates the code. They only ever add up.
struct FunctionOptions {
  std::bitset<NumComponents> DisabledComponents;
  RuleSet DisabledRules;
  /// As the user gave them to -refold-disable.
  std::vector<std::string> DisabledNames;
  bool Conservative = false;
  bool ForceBold = false;
  bool KeepCallSites = false;
  bool Verify = false;
  bool Stamp = false;

  bool disables(Component C) const {
    return DisabledComponents[static_cast<unsigned>(C)];
  }

  /// Adds options that are separated by spaces. A mistake is a set-up error,
  /// said to come from \p Origin.
  void add(llvm::StringRef Words, const llvm::Twine &Origin);
  void disable(llvm::StringRef Name, const llvm::Twine &Origin);
  std::string text() const;
};

/// The process's options together with those that \p F carries. The result
/// lasts as long as the process.
const FunctionOptions &optionsFor(const llvm::Function &F);

/// Whether the options, \p F's attributes or bisection leave \p C to stock.
bool leftToStock(Component C, const llvm::Function &F);

} // namespace refold

#endif
