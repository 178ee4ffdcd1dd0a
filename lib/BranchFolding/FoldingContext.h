// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_BRANCHFOLDING_FOLDINGCONTEXT_H
#define REFOLD_BRANCHFOLDING_FOLDINGCONTEXT_H

#include "BranchFolding/BranchFolding.h"
#include "BranchFolding/CFG/EditableCFG.h"
#include "BranchFolding/Layout/BlockOffsets.h"
#include "Machine/CodeMotionLegality.h"
#include "Machine/FrameState.h"

namespace refold {

/// What the rules share while they work on one function.
struct FoldingContext {
  FoldingContext(llvm::MachineFunction &MF, const FoldInputs &In,
                 RuleGate &Gate);

  bool afterPlacement() const { return In.Phase != FoldPhase::BeforePlacement; }
  float edgeFrequency(const MachineBasicBlock &From,
                      const MachineBasicBlock &To) const;
  /// How often \p B ran by the profile, or zero if there is none.
  uint64_t count(const MachineBasicBlock &B) const;
  /// There is evidence that \p B seldom runs, or its speed is of no concern.
  bool isCold(const MachineBasicBlock &B) const;
  bool isHot(const MachineBasicBlock &B) const;
  /// A profile says so, and not a guess.
  bool isMeasuredHot(const MachineBasicBlock &B) const {
    return Calls && isHot(B);
  }
  /// What a rewrite in \p B is worth, in bytes, that saves \p Bytes and runs
  /// \p MoreExecuted more instructions per call. Never positive if it slows a
  /// hot block.
  float worth(const MachineBasicBlock &B, float Bytes,
              float MoreExecuted) const;
  /// Whether later code relies on which branch each instruction follows.
  bool hardensSpeculation() const;
  /// The bytes of a jump, or of a branch on \p Cond, from the end of \p From to
  /// about the end of \p To.
  int jumpBytes(const MachineBasicBlock &From, const MachineBasicBlock &To,
                llvm::ArrayRef<llvm::MachineOperand> Cond = {});
  /// The same, for the kind of branch that \p From has.
  int branchBytes(const MachineBasicBlock &From, const MachineBasicBlock &To) {
    return jumpBytes(From, To, CFG[From].Branch.Cond);
  }

  /// Whether \p To may come straight after \p From.
  bool mayFollow(const MachineBasicBlock &From,
                 const MachineBasicBlock &To) const;
  /// The same, and no padding would be executed.
  bool mayFallInto(const MachineBasicBlock &From,
                   const MachineBasicBlock &To) const {
    return (To.getAlignment() == 1 || !afterPlacement()) && mayFollow(From, To);
  }

  bool mayMerge(const llvm::MachineInstr &A, const llvm::MachineInstr &B);
  /// Makes \p Kept fit to stand for the equivalent \p Dropped.
  void mergeInstrs(llvm::MachineInstr &Kept, const llvm::MachineInstr &Dropped);

  llvm::MachineFunction &MF;
  const FoldInputs &In;
  RuleGate &Gate;
  const llvm::TargetInstrInfo &TII;
  const llvm::TargetRegisterInfo &TRI;
  EditableCFG CFG;
  CodeMotionLegality Motion;
  SizeModel &Sizes;
  FrameStates Frames{Motion};
  float PeakFrequency = 0;
  /// How often the function was called, if a profile says.
  std::optional<uint64_t> Calls;
  bool RestoredNoMerge = false;
  /// Computed on demand.
  mutable std::optional<bool> NamesTableEarly;
  std::optional<BlockOffsets> Offsets;
};

// The rules. Those that return a bool say whether they changed anything.
bool removeUnreachable(FoldingContext &F);
void cleanUp(FoldingContext &F);
bool removeRepeatedTest(FoldingContext &F, MachineBasicBlock &B);
bool shareLandingPads(FoldingContext &F);
bool mergeTails(FoldingContext &F);
bool hoistCommonCode(FoldingContext &F);
bool speculateSuccessors(FoldingContext &F);
void arrangeFallThroughs(FoldingContext &F);
void maximizeFallThroughs(FoldingContext &F, bool IsFinal);
void favorFrequentEdges(FoldingContext &F);
using PaddingFrequencies =
    llvm::SmallVector<std::pair<MachineBasicBlock *, float>, 4>;
PaddingFrequencies measurePadding(FoldingContext &F);
void dropExecutedPadding(FoldingContext &F, const PaddingFrequencies &Before);
void chainJumps(FoldingContext &F, const MachineBasicBlock *Prologue);
void copyShortBlocks(FoldingContext &F);
void shortenJumps(FoldingContext &F);
/// Returns the block that code with a frame must follow, or null for any order.
MachineBasicBlock *keepPrologueFirst(FoldingContext &F);

// These work on committed branches.
void foldTailCalls(FoldingContext &F);
void clearUnusedJumpTables(llvm::MachineFunction &MF, RuleGate &Gate);

/// Replaces \p B's conditional branch by a jump to \p To, and deletes the
/// comparison if nothing else needs it.
void dropBranchAndCompare(FoldingContext &F, MachineBasicBlock &B,
                          MachineBasicBlock &To);

/// Whether \p B's branch updates what it tests, as a loop counter's does.
bool branchHasEffect(const FoldingContext &F, MachineBasicBlock &B);

} // namespace refold

#endif
