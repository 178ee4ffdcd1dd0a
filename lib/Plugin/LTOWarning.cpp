// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Plugin/NotRunWarnings.h"
#include "Support/Options.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;

namespace refold {
namespace {

struct LinkerFlagNeeded : DiagnosticInfo {
  LinkerFlagNeeded()
      : DiagnosticInfo(getNextAvailablePluginDiagnosticKind(), DS_Warning) {}

  void print(DiagnosticPrinter &Out) const override {
    Out << "refold: with -flto the linker generates the code, so Refold runs "
           "only if you link with -fuse-ld=lld "
           "-Wl,--load-pass-plugin=/path/to/Refold.so; -fpass-plugin is not "
           "enough, and can be left out";
  }
};

struct WarnAboutLTOPass : PassInfoMixin<WarnAboutLTOPass> {
  static StringRef name() { return "Refold LTO warning"; }
  static bool isRequired() { return true; }

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    // Clang sets this flag for both kinds of LTO, and for nothing else.
    if (M.getModuleFlag("EnableSplitLTOUnit"))
      M.getContext().diagnose(LinkerFlagNeeded());
    return PreservedAnalyses::all();
  }
};

} // namespace

void watchForLTO(PassBuilder &PB) {
  // The pipelines that run at link time lack this extension point.
  if (options().WarnAboutLTO)
    PB.registerPipelineStartEPCallback(
        [](ModulePassManager &Passes, OptimizationLevel) {
          Passes.addPass(WarnAboutLTOPass());
        });
}

} // namespace refold
