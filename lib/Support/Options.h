// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_SUPPORT_OPTIONS_H
#define REFOLD_SUPPORT_OPTIONS_H

#include "Support/Rules.h"
#include <bitset>

namespace llvm {
class Function;
} // namespace llvm

namespace refold {

/// What the user asked for, on the command line and in REFOLD_OPTIONS.
struct Options {
  std::bitset<NumComponents> DisabledComponents;
  std::bitset<NumRules> DisabledRules;
  bool Conservative = false;
  bool Verify = false;
  bool Stats = false;

  bool disables(Component C) const {
    return DisabledComponents[static_cast<unsigned>(C)];
  }
};

/// Fixed at the first call, which must follow the host's option parsing.
const Options &options();

/// Whether the options or \p F's attribute leave \p C to stock.
bool leftToStock(Component C, const llvm::Function &F);

} // namespace refold

#endif
