// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Plugin/NotRunWarnings.h"
#include "Plugin/ReplacementPass.h"
#include "refold/Refold.h"
#include "llvm/InitializePasses.h"
#include "llvm/PassRegistry.h"

using namespace llvm;

void refold::install() {
  if (!registerOptions())
    return;
  watchForNewPassManager();
  initializeCodeGen(*PassRegistry::getPassRegistry());
  installTwoAddress();
  installLoopHoisting();
  installRecolorPass();
  installBranchFolding();
  installSharedPHIsPass();
  installPowerPC();
}
