// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Plugin/ReplacementPass.h"
#include "llvm/CodeGen/Passes.h"

using namespace llvm;

namespace refold {
namespace {

class PlacementPass : public ReplacementPass {
public:
  PlacementPass()
      : ReplacementPass(MachineBlockPlacementID, "Refold block placement",
                        Component::BranchFolding,
                        check::Stage::BlockPlacement) {}

  bool runRefold(MachineFunction &MF, RuleGate &) override {
    return runStock(MF);
  }
};

} // namespace

void installPlacement() {
  takeOver(MachineBlockPlacementID,
           []() -> Pass * { return new PlacementPass; });
}

} // namespace refold
