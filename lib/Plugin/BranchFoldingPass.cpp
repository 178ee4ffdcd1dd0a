// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Folding runs twice: as the pass `branch-folder`, and at the end of
// `block-placement`, where stock runs a private copy of its folder.

#include "BranchFolding/BranchFolding.h"
#include "Check/Moves.h"
#include "Plugin/ReplacementPass.h"
#include "Support/Options.h"
#include "Support/StockOptions.h"
#include "Target/TargetTraits.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/CodeGen/MachineBlockFrequencyInfo.h"
#include "llvm/CodeGen/MachineBranchProbabilityInfo.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineSizeOpts.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace refold {
namespace {

/// The setter is only for pipelines that are still being built.
struct TailMergeSwitch : TargetPassConfig {
  static bool &of(TargetPassConfig &Config) {
    return Config.*&TailMergeSwitch::EnableTailMerge;
  }
};

class FoldingPass : public ReplacementPass {
protected:
  FoldingPass(char &ID, StringRef Name, check::Stage Stage)
      : ReplacementPass(ID, Name, Component::BranchFolding, Stage) {}

  bool mergesByDefault(const MachineFunction &MF) const {
    return !MF.getTarget().requiresStructuredCFG() &&
           getAnalysis<TargetPassConfig>().getEnableTailMerge();
  }

  void fold(MachineFunction &MF, FoldPhase Phase, RuleGate &Gate) {
    runChecked(MF, [&](Witness &Claims) {
      foldBranches(
          MF,
          {Phase, getAnalysis<MachineBlockFrequencyInfoWrapperPass>().getMBFI(),
           getAnalysis<MachineBranchProbabilityInfoWrapperPass>().getMBPI(),
           getAnalysis<ProfileSummaryInfoWrapperPass>().getPSI(),
           mergesByDefault(MF), Sizes.of(MF), Claims},
          Gate);
      return true;
    });
  }

private:
  SizeModels Sizes;
};

class BranchFoldingPass : public FoldingPass {
public:
  BranchFoldingPass()
      : FoldingPass(BranchFolderPassID, "Refold branch folding",
                    check::Stage::BranchFolding) {}

  MachineFunctionProperties getRequiredProperties() const override {
    return MachineFunctionProperties().set(
        MachineFunctionProperties::Property::NoPHIs);
  }

  bool runRefold(MachineFunction &MF, RuleGate &Gate) override {
    if (skipFunction(MF.getFunction()))
      return false;
    fold(MF, FoldPhase::BeforePlacement, Gate);
    removeRedundantMoves(MF, Gate, [&](const MachineInstr &Move) {
      if (optionsFor(MF.getFunction()).Verify)
        check::verifyRedundantMove(Move, getPassName());
    });
    // Some targets build their if-converter directly, out of a wrapper's reach.
    if (traitsOf(MF).RunsIfConverter)
      guardAgainstStockFolder(MF, Gate);
    return true;
  }
};

/// A layout for speed is stock's, and only the folding inside it is replaced.
class PlacementPass : public FoldingPass {
public:
  PlacementPass()
      : FoldingPass(MachineBlockPlacementID,
                    "Refold folding and Basic Block Placement",
                    check::Stage::BlockPlacement) {}

  bool runRefold(MachineFunction &MF, RuleGate &Gate) override {
    static const auto *Folds = stockOption<bool>("branch-fold-placement");
    if (MF.size() < 2)
      return runStock(MF);
    if ((Folds && !*Folds) || !mergesByDefault(MF))
      return runStockChecked(MF);
    if (wantsSizeLayout(MF, Gate) && !skipFunction(MF.getFunction()) &&
        Gate.admit(Rule::SizeLayout, MF.front())) {
      fold(MF, FoldPhase::SizeLayout, Gate);
      return true;
    }
    if (!Gate.enabled(Rule::FoldAfterPlacement)) {
      guardAgainstStockFolder(MF, Gate);
      return runStockChecked(MF);
    }

    {
      SaveAndRestore Off(TailMergeSwitch::of(getAnalysis<TargetPassConfig>()),
                         false);
      runStock(MF);
    }
    if (!skipFunction(MF.getFunction()) &&
        Gate.admit(Rule::FoldAfterPlacement, MF.front()))
      fold(MF, FoldPhase::AfterPlacement, Gate);
    return true;
  }

private:
  bool wantsSizeLayout(const MachineFunction &MF, const RuleGate &Gate) const {
    return Gate.enabled(Rule::FoldAfterPlacement) && !MF.hasEHScopes() &&
           (MF.getFunction().hasOptSize() ||
            shouldOptimizeForSize(
                &MF, &getAnalysis<ProfileSummaryInfoWrapperPass>().getPSI(),
                &getAnalysis<MachineBlockFrequencyInfoWrapperPass>()
                     .getMBFI())) &&
           !isAlignmentForced(MF);
  }
};

} // namespace

void installBranchFolding() {
  takeOver(BranchFolderPassID,
           []() -> Pass * { return new BranchFoldingPass; });
  takeOver(MachineBlockPlacementID,
           []() -> Pass * { return new PlacementPass; });
}

} // namespace refold
