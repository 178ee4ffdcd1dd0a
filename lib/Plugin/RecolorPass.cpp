// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Check/Allocation.h"
#include "Plugin/PassInsertionHook.h"
#include "Recolor/Recolor.h"
#include "Support/LLVMCompatRegAlloc.h"
#include "Support/Options.h"
#include "Target/TargetTraits.h"
#include <map>

using namespace llvm;

namespace refold {

namespace {

class RecolorPass : public MachineFunctionPass {
public:
  static inline char ID;

  RecolorPass() : MachineFunctionPass(ID) {}

  void getAnalysisUsage(AnalysisUsage &AU) const override {
    AU.addRequired<LiveIntervalsWrapperPass>();
    AU.addRequired<MachineBlockFrequencyInfoWrapperPass>();
    compat::requireAllocation(AU);
    AU.setPreservesAll();
    MachineFunctionPass::getAnalysisUsage(AU);
  }

  bool runOnMachineFunction(MachineFunction &MF) override {
    const Function &F = MF.getFunction();
    if (leftToStock(Component::TwoAddress, F) || skipFunction(F))
      return false;
    RuleGate Gate(MF);
    if (!Gate.enabled(Rule::Recolor) && !Gate.enabled(Rule::PermuteSaved))
      return false;
    LiveIntervals &LIS = getAnalysis<LiveIntervalsWrapperPass>().getLIS();
    auto [VRM, Matrix] = compat::allocationOf(*this);
    const recolor::ColorMap &Map =
        Colors.try_emplace(&MF.getSubtarget(), MF).first->second;
    Reassignments Changes = findBetterRegisters(
        MF,
        {LIS, VRM,
         getAnalysis<MachineBlockFrequencyInfoWrapperPass>().getMBFI(), Map,
         Sizes.of(MF)},
        Gate);
    for (Register Reg : make_first_range(Changes))
      Matrix.unassign(LIS.getInterval(Reg));
    for (auto [Reg, Physical] : Changes)
      Matrix.assign(LIS.getInterval(Reg), Physical);
    if (optionsFor(F).Verify)
      check::verifyReassignments(MF, VRM, to_vector(make_first_range(Changes)),
                                 getPassName());
    return !Changes.empty();
  }

private:
  std::map<const TargetSubtargetInfo *, recolor::ColorMap> Colors;
  SizeModels Sizes;
};

} // namespace

/// It goes ahead of the rewriter that the registry builds, which is the last.
/// Targets that allocate in stages build the earlier ones themselves.
static void schedule(PMTopLevelManager &Manager, TargetPassConfig &Config) {
  const Triple &Target = Config.getTM<TargetMachine>().getTargetTriple();
  if (!traitsOf(Target).RegisterBanks.empty() &&
      !options().disables(Component::TwoAddress) &&
      compat::hasAllocation(Manager))
    Manager.schedulePass(new RecolorPass);
}

void installRecolorPass() {
  static RegisterPass<RecolorPass> Registered("refold-recolor",
                                              "Refold recoloring");
  takeOver(VirtRegRewriterID, []() -> Pass * {
    return new PassInsertionHook(VirtRegRewriterID, schedule);
  });
}

} // namespace refold
