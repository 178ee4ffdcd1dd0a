// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_BRANCHFOLDING_FOLDER_H
#define REFOLD_BRANCHFOLDING_FOLDER_H

#include "BranchFolding/BranchFolding.h"
#include "BranchFolding/FlowGraph.h"
#include "BranchFolding/FrameState.h"
#include "Machine/InstrSize.h"
#include "Machine/Motion.h"

namespace refold {

/// What the rules share while they work on one function.
struct Folder {
  Folder(llvm::MachineFunction &MF, const FoldInputs &In, RuleGate &Gate);

  bool afterPlacement() const { return In.Phase == FoldPhase::AfterPlacement; }
  float edgeFrequency(const Block &From, const Block &To) const;
  bool isHot(const Block &B) const;
  /// What a rewrite in \p B is worth, in bytes, that saves \p Bytes and runs
  /// \p MoreExecuted more instructions per call. Never positive if it slows a
  /// hot block.
  float worth(const Block &B, float Bytes, float MoreExecuted) const;
  /// Whether the function clears registers before it returns, for secrecy. A
  /// register that is dead there is not free.
  bool clearsRegisters() const;
  /// Whether later code relies on which branch each instruction follows.
  bool hardensSpeculation() const;
  /// Roughly how many bytes lie between the end of \p From and that of \p To.
  unsigned distance(const Block &From, const Block &To);

  llvm::MachineFunction &MF;
  const FoldInputs &In;
  RuleGate &Gate;
  const llvm::TargetInstrInfo &TII;
  const llvm::TargetRegisterInfo &TRI;
  FlowGraph Graph;
  Motion Moves;
  InstrSize Sizes;
  FrameStates Frames{Moves};
  float PeakFrequency = 0;
  /// Computed on demand.
  mutable std::optional<bool> NamesTableEarly;
  std::vector<unsigned> EndOffsets;
};

// The rules. Those that return a bool say whether they changed anything.
bool removeUnreachable(Folder &F);
void cleanUp(Folder &F);
bool removeRepeatedTest(Folder &F, Block &B);
bool shareLandingPads(Folder &F);
bool mergeTails(Folder &F);
bool hoistCommonCode(Folder &F);
bool liftArms(Folder &F);
void arrangeFallThroughs(Folder &F);
void shortenJumps(Folder &F);
void keepPrologueFirst(Folder &F);

// These work on committed branches.
void foldTailCalls(Folder &F);
void clearUnusedJumpTables(llvm::MachineFunction &MF, RuleGate &Gate);

/// Replaces \p B's conditional branch by a jump to \p To, and deletes the
/// comparison if nothing else needs it.
void dropBranchAndCompare(Folder &F, Block &B, Block &To);

/// Whether \p B's branch updates what it tests, as a loop counter's does.
bool branchHasEffect(const Folder &F, Block &B);

} // namespace refold

#endif
