// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_BRANCHFOLDING_CFG_EDITABLECFG_H
#define REFOLD_BRANCHFOLDING_CFG_EDITABLECFG_H

#include "Machine/DebugValues.h"
#include "Support/LLVMCompat.h"
#include "Support/Witness.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/CodeGen/MachineBasicBlock.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/Support/Allocator.h"

namespace llvm {
class TargetInstrInfo;
} // namespace llvm

namespace refold {

using llvm::MachineBasicBlock;
using Condition = llvm::SmallVector<llvm::MachineOperand, 2>;

enum class BranchKind : uint8_t {
  None,          ///< No successor: a return, or a call that never returns.
  Unconditional, ///< Always to TBB.
  Conditional,   ///< To TBB if Cond holds, else to FBB.
  Unanalyzable,  ///< Not ours to rewrite. It falls into FBB, if that is set.
};

/// Where a block goes next, whatever the layout.
struct BranchInfo {
  BranchKind Kind = BranchKind::None;
  MachineBasicBlock *TBB = nullptr;
  MachineBasicBlock *FBB = nullptr;
  Condition Cond;

  bool isAnalyzable() const {
    return Kind == BranchKind::Unconditional || Kind == BranchKind::Conditional;
  }
  bool leadsTo(const MachineBasicBlock *To) const {
    return To && (To == TBB || To == FBB);
  }
};

/// What the folder knows about one block.
struct BlockInfo {
  BranchInfo Branch;
  /// Executions per call of the function.
  float Frequency = 0;
  int Scope = 0;
  /// Without the branches; negative if the block changed since it was measured.
  int BodyBytes = -1;
  bool ForSize = false;
  bool Removed = false;
  /// The block has successors or terminators that Branch does not describe.
  bool HasHiddenEdges = false;

private:
  friend class EditableCFG;
  bool BranchesStale = false;
  MachineBasicBlock *Self = nullptr;
  MachineBasicBlock *FallsInto = nullptr;
  MachineBasicBlock *ReplacedBy = nullptr;
  llvm::DebugLoc BranchLoc;
  /// The block that the branch first ended, which is its name in the witness.
  const MachineBasicBlock *BranchOrigin = nullptr;
};

/// A function's control flow, apart from its layout. Each block's branches are
/// analysed once. Rules then edit exits, which keeps successor lists right,
/// and need not care what falls into what. Branch instructions stay in place
/// for the registers they read, but their targets and polarity are stale until
/// commit() writes them anew.
class EditableCFG {
public:
  EditableCFG(llvm::MachineFunction &MF, Witness &Claims);

  BlockInfo &operator[](const MachineBasicBlock &B) {
    return *Infos[B.getNumber()];
  }
  const BlockInfo &operator[](const MachineBasicBlock &B) const {
    return *Infos[B.getNumber()];
  }

  /// Calls \p Visit on each block not yet removed, new ones included.
  template <typename Fn> void forEachBlock(Fn Visit) {
    for (unsigned I = 0; I != Infos.size(); ++I)
      if (Infos[I] && !Infos[I]->Removed)
        Visit(*Infos[I]->Self);
  }

  /// Calls \p Visit on the blocks in \p Numbers, which it may add to.
  template <typename Fn>
  void forEachBlock(const llvm::BitVector &Numbers, Fn Visit) {
    for (unsigned I : Numbers.set_bits())
      if (Infos[I] && !Infos[I]->Removed)
        Visit(*Infos[I]->Self);
  }

  MachineBasicBlock *next(MachineBasicBlock &B) const {
    MachineBasicBlock *Next = B.getNextNode();
    return Next && !(*this)[*Next].Removed ? Next : nullptr;
  }
  /// The block that falls into \p B in the present layout, if any.
  MachineBasicBlock *fallingInto(MachineBasicBlock &B) const {
    MachineBasicBlock *Previous = B.getPrevNode();
    return Previous && (*this)[*Previous].Branch.leadsTo(&B) ? Previous
                                                             : nullptr;
  }
  /// Something other than a branch enters \p B, or names it.
  static bool isPinned(const MachineBasicBlock &B) {
    return B.isEHPad() || B.hasAddressTaken() ||
           B.isInlineAsmBrIndirectTarget() || B.hasLabelMustBeEmitted() ||
           B.isEHScopeEntry() || compat::isEHContinuation(B) ||
           &B == &B.getParent()->front();
  }
  /// Where the branches that the exit stands for begin.
  MachineBasicBlock::iterator bodyEnd(MachineBasicBlock &B) const;
  /// The exit's condition negated, if the target can express that.
  std::optional<Condition> reversed(const BranchInfo &E) const;
  /// Whether \p A's condition is \p B's (true), its negation (false), or
  /// neither.
  std::optional<bool> polarity(const BranchInfo &A, const BranchInfo &B) const;
  bool tracksLiveness() const { return TracksLiveness; }

  /// Rounds let a rule skip what has not changed since it last looked.
  void startRound() {
    ChangedLately = ChangedNow;
    ChangedNow.reset();
  }
  void touch(MachineBasicBlock &B) {
    ChangedNow.set(B.getNumber());
    ChangedLately.set(B.getNumber());
    Touched.push_back(&B);
    (*this)[B].BodyBytes = -1;
  }
  /// The blocks touched since the last call.
  llvm::SmallVector<MachineBasicBlock *, 8> takeTouched() {
    return std::move(Touched);
  }
  /// By block number. At first every block counts as changed.
  const llvm::BitVector &changedInThisRound() const { return ChangedNow; }
  /// The same for this round and the one before it.
  const llvm::BitVector &changedLately() const { return ChangedLately; }

  /// Sends \p From's edge to \p Old to \p New. \p From must not be an opaque
  /// block that falls into \p Old.
  void redirect(MachineBasicBlock &From, MachineBasicBlock &Old,
                MachineBasicBlock &New);
  /// Makes the jump tables name \p New wherever they name \p Old.
  void forwardJumpTables(MachineBasicBlock &Old, MachineBasicBlock &New);
  /// Replaces \p B's conditional branch by a jump to one of its two targets.
  void dropCondition(MachineBasicBlock &B, MachineBasicBlock &To);
  /// Exchanges the targets of \p B's conditional branch, if the target can.
  void reverseBranch(MachineBasicBlock &B);
  /// Moves \p At and all after it to a new block, and returns that block.
  MachineBasicBlock &split(MachineBasicBlock &B,
                           MachineBasicBlock::iterator At);
  /// Adds an empty block that has \p Model's live-ins, and no way in or out.
  MachineBasicBlock &addBlockLike(const MachineBasicBlock &Model,
                                  MachineBasicBlock &After);
  /// \p B must have no successor.
  void addJump(MachineBasicBlock &B, MachineBasicBlock &To);
  /// Erases \p At and all after it, and goes to \p To instead.
  void replaceTail(MachineBasicBlock &B, MachineBasicBlock::iterator At,
                   MachineBasicBlock &To);
  /// Lets \p Kept's branches stand for \p Dropped's too.
  void mergeBranches(MachineBasicBlock &Kept, MachineBasicBlock &Dropped);
  /// Leaves \p B's exit without instructions until commit().
  void eraseBranches(MachineBasicBlock &B);
  /// Appends \p B's only successor to it. \p B's jump must have been erased,
  /// and so is the successor's: finding it later would cost the joint length.
  void absorbSuccessor(MachineBasicBlock &B);
  /// Deletes a block that nothing live reaches.
  void remove(MachineBasicBlock &B);
  void updateLiveIns(MachineBasicBlock &B) const;

  /// Writes the branches that the layout needs, and erases removed blocks.
  void commit();

private:
  BlockInfo &addInfo(MachineBasicBlock &B);
  MachineBasicBlock &addBlock(const MachineBasicBlock &Model,
                              MachineBasicBlock &After);
  void analyze(MachineBasicBlock &B);
  llvm::DebugLoc branchLocation(MachineBasicBlock &B) const;
  void moveBranches(MachineBasicBlock &From, MachineBasicBlock &To);
  void writeBranches(MachineBasicBlock &B);
  MachineBasicBlock *finalTarget(MachineBasicBlock *B);
  void eraseRemovedBlocks();

  llvm::MachineFunction &MF;
  const llvm::TargetInstrInfo &TII;
  Witness &Claims;
  /// By block number. Rules hold on to nodes while blocks are added.
  llvm::SmallVector<BlockInfo *, 32> Infos;
  llvm::SpecificBumpPtrAllocator<BlockInfo> Storage;
  llvm::SmallVector<MachineBasicBlock *, 8> Touched;
  llvm::BitVector ChangedNow, ChangedLately;
  bool TracksLiveness;
};

/// Whether \p MI is there for debuggers and profilers only.
inline bool isDebugOrProbe(const llvm::MachineInstr &MI) {
  return MI.isDebugOrPseudoInstr();
}

/// Whether \p B holds nothing but its terminators, and annotations.
inline bool hasEmptyBody(const MachineBasicBlock &B) {
  for (const llvm::MachineInstr &MI : B)
    if (!isDebugOrProbe(MI))
      return MI.isTerminator();
  return true;
}

/// Erases a range of instructions along with their call-site records.
void eraseInstructions(MachineBasicBlock &B, MachineBasicBlock::iterator From,
                       MachineBasicBlock::iterator To);

} // namespace refold

#endif
