// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Stock hoists invariant code out of loops even under minsize. Each hoisted
// value then holds a register throughout the loop, which costs saves, spills
// and long encodings, and buys only speed.

#include "Plugin/ReplacementPass.h"
#include "llvm/CodeGen/MachineLoopInfo.h"
#include "llvm/CodeGen/Passes.h"

using namespace llvm;

namespace refold {

namespace {

/// Stock's pass, for the functions that should have it.
class LoopHoistingPass : public ReplacementPass {
public:
  LoopHoistingPass()
      : ReplacementPass(EarlyMachineLICMID, "", Component::BranchFolding, {}) {}

  bool runRefold(MachineFunction &MF, RuleGate &Gate) override {
    if (MF.getFunction().hasMinSize() &&
        !getAnalysis<MachineLoopInfoWrapperPass>().getLI().empty() &&
        Gate.admit(Rule::KeepInLoop, MF.front()))
      return false;
    return runStock(MF);
  }
};

} // namespace

void installLoopHoisting() {
  takeOver(EarlyMachineLICMID, []() -> Pass * { return new LoopHoistingPass; });
}

} // namespace refold
