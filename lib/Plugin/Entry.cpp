// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What hosts call in the plugin. Refold::Static leaves this file out.

#include "Plugin/NotRunWarnings.h"
#include "Support/LLVMCompatPlugin.h"
#include "Support/Options.h"
#include "refold/Refold.h"
#include "llvm-c/Core.h"
#include "llvm/Support/ErrorHandling.h"
#include <string>

using namespace llvm;

/// Uses only interfaces that every LLVM has in the same form.
static void requireMatchingHost() {
  unsigned Major = 0;
  LLVMGetVersion(&Major, nullptr, nullptr);
  if (Major == LLVM_VERSION_MAJOR)
    return;
  std::string Message = "refold: this plugin was built for LLVM " +
                        std::to_string(LLVM_VERSION_MAJOR) +
                        " and cannot run in LLVM " + std::to_string(Major);
  report_fatal_error(Message.c_str(), /*gen_crash_diag=*/false);
}

// `llc -load` calls no entry point, so loading itself must do the work.
[[maybe_unused]] static const bool Installed = [] {
  requireMatchingHost();
  refold::install();
  return true;
}();

/// The name that LLVM's tools call when Refold is linked into them.
PassPluginLibraryInfo getRefoldPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "Refold", REFOLD_VERSION,
          [](PassBuilder &PB) {
            if (refold::isActiveCopy())
              refold::watchForLTO(PB);
          }};
}

#ifndef LLVM_REFOLD_LINK_INTO_TOOLS
extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT
    PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return getRefoldPluginInfo();
}
#endif
