// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Support/Options.h"
#include "llvm/IR/Function.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/ErrorHandling.h"

using namespace llvm;

namespace refold {

static cl::list<std::string>
    Disable("refold-disable", cl::CommaSeparated, cl::value_desc("names"),
            cl::desc("Leave components to stock, or turn single rules off"));
static cl::opt<bool>
    Conservative("refold-conservative",
                 cl::desc("Only stock's rules and the fixes to them"));
static cl::opt<bool> Verify("refold-verify",
                            cl::desc("Check that every change keeps meaning"));
static cl::opt<bool> Stats("refold-stats",
                           cl::desc("Print how often each rule fired"));

static bool disableByName(Options &Result, StringRef Name) {
  bool Known = false;
  for (unsigned C = 0; C != NumComponents; ++C)
    if (Name == "all" || Name == componentName(static_cast<Component>(C)))
      Result.DisabledComponents[C] = Known = true;
  for (const RuleInfo &R : allRules())
    if (Name == R.Name)
      Result.DisabledRules[static_cast<unsigned>(R.Id)] = Known = true;
  return Known;
}

static std::string knownNames() {
  std::string Names = "all";
  for (unsigned C = 0; C != NumComponents; ++C)
    Names += ", " + componentName(static_cast<Component>(C)).str();
  for (const RuleInfo &R : allRules())
    Names += ", " + R.Name.str();
  return Names;
}

static Options readOptions() {
  Options Result;
  Result.Conservative = Conservative;
  Result.Verify = Verify;
  Result.Stats = Stats;
  for (const std::string &Name : Disable)
    if (!disableByName(Result, Name))
      report_fatal_error(Twine("-refold-disable: unknown name '") + Name +
                             "'; known names: " + knownNames(),
                         /*gen_crash_diag=*/false);
  for (const RuleInfo &R : allRules())
    if (Result.disables(R.Owner) || (Conservative && R.Level == Tier::Bold))
      Result.DisabledRules.set(static_cast<unsigned>(R.Id));
  return Result;
}

const Options &options() {
  static const Options Chosen = readOptions();
  return Chosen;
}

bool leftToStock(Component C, const Function &F) {
  return options().disables(C) || F.hasFnAttribute("refold-disable");
}

} // namespace refold
