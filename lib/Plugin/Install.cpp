// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Plugin/ReplacementPass.h"
#include "llvm/InitializePasses.h"
#include "llvm/PassRegistry.h"
#include "llvm/Plugins/PassPlugin.h"

using namespace llvm;

namespace refold {

static bool install() {
  initializeCodeGen(*PassRegistry::getPassRegistry());
  installTwoAddress();
  installBranchFolding();
  installPlacement();
  return true;
}

// `llc -load` calls no entry point, so loading itself must do the work.
[[maybe_unused]] static const bool Installed = install();

} // namespace refold

extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "Refold", REFOLD_VERSION,
          [](PassBuilder &) {}};
}
