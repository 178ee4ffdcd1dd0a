// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Plugin/ReplacementPass.h"
#include "llvm/CodeGen/Passes.h"

using namespace llvm;

namespace refold {
namespace {

class TwoAddressPass : public ReplacementPass {
public:
  TwoAddressPass()
      : ReplacementPass(TwoAddressInstructionPassID,
                        "Refold two-address lowering", Component::TwoAddress,
                        check::Stage::TwoAddress) {}

  bool runRefold(MachineFunction &MF, RuleGate &) override {
    return runStock(MF);
  }
};

} // namespace

void installTwoAddress() {
  takeOver(TwoAddressInstructionPassID,
           []() -> Pass * { return new TwoAddressPass; });
}

} // namespace refold
