// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Plugin/NotRunWarnings.h"
#include "Support/StockOptions.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace refold {

/// Calls \p React with the value of the host's option \p Name, whether that
/// stands before or after the option that loads Refold.
template <typename T>
static void whenGiven(StringRef Name, void (*React)(const T &)) {
  auto *Option = const_cast<cl::opt<T> *>(stockOption<T>(Name));
  if (!Option)
    return;
  if (Option->getNumOccurrences())
    React(Option->getValue());
  else
    Option->setCallback(React);
}

static void warnAboutNewPassManager(StringRef Flag, StringRef Instead) {
  WithColor::warning() << "refold: " << Flag
                       << " selects the new pass manager, which runs stock's "
                          "passes and not Refold's; "
                       << Instead << '\n';
}

void watchForNewPassManager() {
  // Only llc has -run-pass. Other tools use these names for other things.
  if (!cl::getRegisteredOptions().count("run-pass"))
    return;
  whenGiven<bool>("enable-new-pm", [](const bool &Enabled) {
    if (Enabled)
      warnAboutNewPassManager("-enable-new-pm", "leave it out");
  });
  whenGiven<std::string>("passes", [](const std::string &) {
    warnAboutNewPassManager("-passes", "use -run-pass");
  });
}

} // namespace refold
