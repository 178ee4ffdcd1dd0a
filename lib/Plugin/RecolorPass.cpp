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

/// The matrix is filled anew. The allocator leaves segments in it that their
/// ranges have since lost, and those cannot be taken out one by one.
void refill(const MachineFunction &MF, LiveIntervals &LIS, VirtRegMap &VRM,
            LiveRegMatrix &Matrix) {
  // The rewriter is its last reader, and asks only about undefined lanes.
  if (!MF.getRegInfo().subRegLivenessEnabled() ||
      none_of(seq(MF.getRegInfo().getNumVirtRegs()), [&](unsigned Index) {
        Register Reg = Register::index2VirtReg(Index);
        return LIS.hasInterval(Reg) &&
               MF.getRegInfo().shouldTrackSubRegLiveness(Reg);
      }))
    return;
  for (unsigned Unit : seq(VRM.getTargetRegInfo().getNumRegUnits()))
    Matrix.getLiveUnions()[Unit].clear();
  Matrix.invalidateVirtRegs();
  for (unsigned Index : seq(MF.getRegInfo().getNumVirtRegs()))
    if (Register Reg = Register::index2VirtReg(Index);
        VRM.hasPhys(Reg) && LIS.hasInterval(Reg)) {
      MCRegister Physical = VRM.getPhys(Reg);
      VRM.clearVirt(Reg);
      Matrix.assign(LIS.getInterval(Reg), Physical);
    }
}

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
    for (auto [Reg, Physical] : Changes) {
      VRM.clearVirt(Reg);
      VRM.assignVirt2Phys(Reg, Physical);
    }
    if (optionsFor(F).Verify)
      check::verifyReassignments(MF, VRM, to_vector(make_first_range(Changes)),
                                 getPassName());
    if (Changes.empty())
      return false;
    refill(MF, LIS, VRM, Matrix);
    return true;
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
