// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Plugin/ReplacementPass.h"
#include "llvm/CodeGen/Passes.h"

using namespace llvm;

namespace refold {
namespace {

class BranchFoldingPass : public ReplacementPass {
public:
  BranchFoldingPass()
      : ReplacementPass(BranchFolderPassID, "Refold branch folding",
                        Component::BranchFolding, check::Stage::BranchFolding) {
  }

  bool runRefold(MachineFunction &MF, RuleGate &) override {
    return runStock(MF);
  }
};

} // namespace

void installBranchFolding() {
  takeOver(BranchFolderPassID,
           []() -> Pass * { return new BranchFoldingPass; });
}

} // namespace refold
