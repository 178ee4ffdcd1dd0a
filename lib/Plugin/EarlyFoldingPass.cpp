// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "BranchFolding/BranchFolding.h"
#include "Plugin/Herald.h"
#include "Support/StockOptions.h"
#include "llvm/CodeGen/MachineFunction.h"

using namespace llvm;

namespace refold {
namespace {

class EarlyFoldingPass : public MachineFunctionPass {
public:
  static inline char ID;
  EarlyFoldingPass() : MachineFunctionPass(ID) {}

  void getAnalysisUsage(AnalysisUsage &AU) const override {
    AU.setPreservesCFG();
    MachineFunctionPass::getAnalysisUsage(AU);
  }

  bool runOnMachineFunction(MachineFunction &MF) override {
    if (leftToStock(Component::BranchFolding, MF.getFunction()) ||
        skipFunction(MF.getFunction()))
      return false;
    std::optional<check::Snapshot> Before;
    if (options().Verify)
      Before.emplace(MF, check::Stage::EarlyFolding, getPassName());
    RuleGate Gate(MF);
    bool Changed = foldEarly(MF, Gate);
    if (Before)
      Before->verify(MF);
    return Changed;
  }
};

} // namespace

static void addToPipeline(PMTopLevelManager &, TargetPassConfig &Config) {
  static const auto *NoFolding = stockOption<bool>("disable-branch-fold");
  const auto &Off = options().DisabledRules;
  if ((NoFolding && *NoFolding) ||
      (Off[unsigned(Rule::EarlyHoist)] && Off[unsigned(Rule::EarlySink)] &&
       Off[unsigned(Rule::GuardSharedPhis)]))
    return;
  // Later than load folding, which looks within one block only.
  Config.insertPass(&identityOf("peephole-opt"), &EarlyFoldingPass::ID);
}

void installEarlyFolding() {
  static RegisterPass<EarlyFoldingPass> Registered("refold-early-folding",
                                                   "Refold early folding");
  takeOver(identityOf("finalize-isel"), []() -> Pass * {
    return new Herald(identityOf("finalize-isel"), addToPipeline);
  });
}

} // namespace refold
