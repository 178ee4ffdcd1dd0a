// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What hosts call in the plugin. Refold::Static leaves this file out.

#include "Plugin/MarkFunctions.h"
#include "Plugin/NotRunWarnings.h"
#include "Support/LLVMCompatPlugin.h"
#include "Support/Options.h"
#include "refold/Refold.h"
#include "llvm-c/Core.h"
#include "llvm/Support/Signals.h"
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <string>

using namespace llvm;

#ifndef LLVM_REFOLD_LINK_INTO_TOOLS
// It came with LLVM 16.
#pragma weak LLVMGetVersion

static std::string hostName(unsigned Major) {
  if (Major)
    return "LLVM " + std::to_string(Major);
  Dl_info Library;
  if (dladdr(reinterpret_cast<void *>(LLVMContextCreate), &Library))
    return "LLVM 15 or older (" + std::string(Library.dli_fname) + ")";
  return "LLVM 15 or older";
}

/// Runs before any other initialiser, and uses only what every LLVM has in the
/// same form. See also Support/WeakSymbols.h.
[[gnu::constructor(101)]] static void requireMatchingHost() {
  unsigned Major = 0;
  if (&LLVMGetVersion)
    LLVMGetVersion(&Major, nullptr, nullptr);
  if (Major == LLVM_VERSION_MAJOR)
    return;
  // report_fatal_error() would have Clang ask for a bug report.
  std::fprintf(stderr,
               "error: refold: this plugin was built for LLVM %d and cannot "
               "run in %s, which loaded it\n",
               LLVM_VERSION_MAJOR, hostName(Major).c_str());
  sys::RunInterruptHandlers();
  std::_Exit(1);
}
#endif

// `llc -load` calls no entry point, so loading itself must do the work.
[[maybe_unused]] static const bool Installed = [] {
  refold::install();
  return true;
}();

/// The name that LLVM's tools call when Refold is linked into them.
PassPluginLibraryInfo getRefoldPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "Refold", REFOLD_VERSION,
          [](PassBuilder &PB) {
            if (!refold::isActiveCopy())
              return;
            refold::markFunctionsEarly(PB);
            refold::watchForLTO(PB);
          }};
}

#ifndef LLVM_REFOLD_LINK_INTO_TOOLS
extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT
    PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return getRefoldPluginInfo();
}
#endif
