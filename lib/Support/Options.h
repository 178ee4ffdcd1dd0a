// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_SUPPORT_OPTIONS_H
#define REFOLD_SUPPORT_OPTIONS_H

#include "Support/FunctionOptions.h"
#include <optional>

namespace refold {

/// See Support/Bisect.h.
struct BisectStep {
  std::string Function;
  uint64_t Number = 0;
};

/// What the user asked for, on the command line and in REFOLD_OPTIONS. To
/// decide about a function's code, ask optionsFor() instead.
struct Options : FunctionOptions {
  /// The options of a function that carries none.
  std::string Defaults;
  std::vector<std::string> IgnoreLists;
  RuleSet TracedRules;
  bool VerifySummary = false;
  /// Where reproducers go; empty for the system's temporary directory.
  std::string VerifyDirectory;
  bool Stats = false;
  bool WarnAboutLTO = true;
  std::optional<BisectStep> LastStep;
  std::string BisectLog;

  bool bisects() const { return LastStep || !BisectLog.empty(); }
};

/// Adds the -refold-* options to the host's. Returns false, and adds nothing,
/// if the process has them already, from this copy of Refold or another.
bool registerOptions();

/// Whether it was this copy of Refold that registered the options.
bool isActiveCopy();

/// Fixed at the first call, which must follow the host's option parsing.
const Options &options();

/// Refold's version and the LLVM that it was built for.
llvm::StringRef version();

/// "; did you mean ...?" if the mistyped \p Word is near one of \p Known, which
/// are options' names after "-refold-".
std::string suggestOption(llvm::StringRef Word,
                          llvm::ArrayRef<llvm::StringRef> Known);

/// Ends the host with an error that is the user's to mend: no stack dump, and
/// unfinished output files are removed.
[[noreturn]] void reportSetupError(const llvm::Twine &Message);

} // namespace refold

#endif
