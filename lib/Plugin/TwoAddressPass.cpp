// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Plugin/ReplacementPass.h"
#include "TwoAddress/TwoAddress.h"
#include "llvm/CodeGen/LiveIntervals.h"
#include "llvm/CodeGen/LiveVariables.h"
#include "llvm/CodeGen/MachineLoopInfo.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace refold {
namespace {

class TwoAddressPass : public ReplacementPass {
public:
  TwoAddressPass()
      : ReplacementPass(TwoAddressInstructionPassID,
                        "Refold two-address lowering", Component::TwoAddress,
                        check::Stage::TwoAddress) {}

  bool runRefold(MachineFunction &MF, RuleGate &Gate) override {
    bool Improve = !skipFunction(MF.getFunction()) &&
                   MF.getTarget().getOptLevel() != CodeGenOptLevel::None;
    return runChecked(MF, [&](Witness &Claims) {
      return lowerTwoAddress(MF, availableAnalyses(), Gate, Claims, Improve);
    });
  }

private:
  TwoAddressAnalyses availableAnalyses() const {
    TwoAddressAnalyses Found;
    if (auto *Pass = getAnalysisIfAvailable<LiveVariablesWrapperPass>())
      Found.Variables = &Pass->getLV();
    if (auto *Pass = getAnalysisIfAvailable<LiveIntervalsWrapperPass>()) {
      Found.Intervals = &Pass->getLIS();
      Found.Indexes = Found.Intervals->getSlotIndexes();
    } else if (auto *Pass = getAnalysisIfAvailable<SlotIndexesWrapperPass>()) {
      Found.Indexes = &Pass->getSI();
    }
    if (auto *Pass = getAnalysisIfAvailable<MachineLoopInfoWrapperPass>())
      Found.Loops = &Pass->getLI();
    return Found;
  }
};

} // namespace

void installTwoAddress() {
  takeOver(TwoAddressInstructionPassID,
           []() -> Pass * { return new TwoAddressPass; });
}

} // namespace refold
