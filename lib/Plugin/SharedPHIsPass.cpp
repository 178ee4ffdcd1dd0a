// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "BranchFolding/BranchFolding.h"
#include "Plugin/PassInsertionHook.h"
#include "Support/StockOptions.h"
#include "llvm/CodeGen/MachineFunction.h"

using namespace llvm;

namespace refold {
namespace {

class SharedPHIsPass : public MachineFunctionPass {
public:
  static inline char ID;
  SharedPHIsPass() : MachineFunctionPass(ID) {}

  void getAnalysisUsage(AnalysisUsage &AU) const override {
    AU.setPreservesCFG();
    MachineFunctionPass::getAnalysisUsage(AU);
  }

  bool runOnMachineFunction(MachineFunction &MF) override {
    if (leftToStock(Component::BranchFolding, MF.getFunction()) ||
        skipFunction(MF.getFunction()))
      return false;
    RuleGate Gate(MF);
    return guardSharedPHIs(MF, Gate);
  }
};

} // namespace

static void addToPipeline(PMTopLevelManager &, TargetPassConfig &Config) {
  static const auto *NoFolding = stockOption<bool>("disable-branch-fold");
  if ((NoFolding && *NoFolding) ||
      options().DisabledRules[unsigned(Rule::GuardSharedPhis)])
    return;
  Config.insertPass(&identityOf("peephole-opt"), &SharedPHIsPass::ID);
}

void installSharedPHIsPass() {
  static RegisterPass<SharedPHIsPass> Registered("refold-early-folding",
                                                 "Refold early folding");
  takeOver(identityOf("finalize-isel"), []() -> Pass * {
    return new PassInsertionHook(identityOf("finalize-isel"), addToPipeline);
  });
}

} // namespace refold
