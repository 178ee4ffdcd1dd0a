// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_BRANCHFOLDING_BRANCHFOLDING_H
#define REFOLD_BRANCHFOLDING_BRANCHFOLDING_H

#include "Support/RuleGate.h"
#include "Support/Witness.h"
#include "Target/SizeModel.h"

namespace llvm {
class MachineBlockFrequencyInfo;
class MachineBranchProbabilityInfo;
class ProfileSummaryInfo;
} // namespace llvm

namespace refold {

enum class FoldPhase {
  /// Before tail duplication. The layout is a hint to later passes.
  BeforePlacement,
  /// The layout is final, so the jumps that a rewrite adds are known.
  AfterPlacement,
  /// The same, but the layout is still to be chosen, for size.
  SizeLayout,
};

struct FoldInputs {
  FoldPhase Phase;
  const llvm::MachineBlockFrequencyInfo &Frequencies;
  const llvm::MachineBranchProbabilityInfo &Probabilities;
  llvm::ProfileSummaryInfo &Profile;
  /// What the target and the pass configuration say, before -enable-tail-merge.
  bool MergeByDefault;
  SizeModel &Sizes;
  Witness &Claims;
};

/// Cleans up branches, merges tails and hoists common code.
void foldBranches(llvm::MachineFunction &MF, const FoldInputs &In,
                  RuleGate &Gate);

/// \p Verify is shown each move just before it is erased.
void removeRedundantMoves(
    llvm::MachineFunction &MF, RuleGate &Gate,
    llvm::function_ref<void(const llvm::MachineInstr &)> Verify);

/// Whether \p MF clears registers before it returns, for secrecy. A register
/// that is dead there is not free.
bool clearsRegisters(const llvm::MachineFunction &MF);

/// Whether the user asks stock's placement to align some blocks.
bool isAlignmentForced(const llvm::MachineFunction &MF);

/// Keeps stock's PHI elimination from sharing copies with a landing pad.
bool guardSharedPHIs(llvm::MachineFunction &MF, RuleGate &Gate);

/// Flags as `nomerge` the calls and traps that the IR marks so.
void restoreNoMerge(llvm::MachineFunction &MF);
/// Whether \p MI is of a kind that restoreNoMerge() flags.
bool mayHaveLostNoMerge(const llvm::MachineInstr &MI);

/// Flags as `nomerge` what the copies of stock's folder inside block placement
/// and the if-converter would merge wrongly.
void guardAgainstStockFolder(llvm::MachineFunction &MF, RuleGate &Gate);

} // namespace refold

#endif
