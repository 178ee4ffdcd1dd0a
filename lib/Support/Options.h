// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_SUPPORT_OPTIONS_H
#define REFOLD_SUPPORT_OPTIONS_H

#include "Support/Rules.h"
#include <bitset>
#include <optional>
#include <string>

namespace llvm {
class Function;
class Twine;
} // namespace llvm

namespace refold {

/// See Support/Bisect.h.
struct BisectStep {
  std::string Function;
  uint64_t Number = 0;
};

/// What the user asked for, on the command line and in REFOLD_OPTIONS.
struct Options {
  std::bitset<NumComponents> DisabledComponents;
  RuleSet DisabledRules;
  RuleSet TracedRules;
  bool Conservative = false;
  bool ForceBold = false;
  bool Verify = false;
  bool VerifySummary = false;
  /// Where reproducers go; empty for the system's temporary directory.
  std::string VerifyDirectory;
  bool Stats = false;
  bool WarnAboutLTO = true;
  std::optional<BisectStep> LastStep;
  std::string BisectLog;
  /// What -refold-stamp records; empty without that option.
  std::string Stamp;

  bool disables(Component C) const {
    return DisabledComponents[static_cast<unsigned>(C)];
  }
  bool bisects() const { return LastStep || !BisectLog.empty(); }
};

/// Adds the -refold-* options to the host's. Returns false, and adds nothing,
/// if the process has them already, from this copy of Refold or another.
bool registerOptions();

/// Whether it was this copy of Refold that registered the options.
bool isActiveCopy();

/// Fixed at the first call, which must follow the host's option parsing.
const Options &options();

/// Whether the options or \p F's attribute leave \p C to stock.
bool leftToStock(Component C, const llvm::Function &F);

/// Ends the host with an error that is the user's to mend: no stack dump, and
/// unfinished output files are removed.
[[noreturn]] void reportSetupError(const llvm::Twine &Message);

} // namespace refold

#endif
