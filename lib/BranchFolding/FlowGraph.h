// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_BRANCHFOLDING_FLOWGRAPH_H
#define REFOLD_BRANCHFOLDING_FLOWGRAPH_H

#include "Support/LLVMCompat.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/CodeGen/MachineBasicBlock.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/Support/Allocator.h"

namespace llvm {
class TargetInstrInfo;
} // namespace llvm

namespace refold {

using Block = llvm::MachineBasicBlock;
using Condition = llvm::SmallVector<llvm::MachineOperand, 2>;

/// Where a block goes next, whatever the layout.
struct Exit {
  enum Kind : uint8_t {
    Leave,  ///< No successor: a return, or a call that never returns.
    Goto,   ///< Always to Taken.
    Branch, ///< To Taken if When holds, else to Other.
    Opaque, ///< Not ours to rewrite. It falls into Other, if that is set.
  };
  Kind How = Leave;
  Block *Taken = nullptr;
  Block *Other = nullptr;
  Condition When;

  bool isAnalysed() const { return How == Goto || How == Branch; }
  bool leadsTo(const Block *To) const {
    return To && (To == Taken || To == Other);
  }
};

/// What the folder knows about one block.
struct Node {
  Exit Out;
  /// Executions per call of the function.
  float Frequency = 0;
  int Scope = 0;
  bool ForSize = false;
  bool Removed = false;
  /// The block has successors or terminators that Out does not describe.
  bool Irregular = false;

private:
  friend class FlowGraph;
  bool BranchesStale = false;
  Block *Self = nullptr;
  Block *FallsInto = nullptr;
  Block *ReplacedBy = nullptr;
  llvm::DebugLoc BranchLoc;
};

/// A function's control flow, apart from its layout. Each block's branches are
/// analysed once. Rules then edit exits, which keeps successor lists right,
/// and need not care what falls into what. Branch instructions stay in place
/// for the registers they read, but their targets and polarity are stale until
/// commit() writes them anew.
class FlowGraph {
public:
  explicit FlowGraph(llvm::MachineFunction &MF);

  Node &operator[](const Block &B) { return *Nodes[B.getNumber()]; }
  const Node &operator[](const Block &B) const { return *Nodes[B.getNumber()]; }

  /// Calls \p Visit on each block not yet removed, new ones included.
  template <typename Fn> void forEachBlock(Fn Visit) {
    for (unsigned I = 0; I != Nodes.size(); ++I)
      if (Nodes[I] && !Nodes[I]->Removed)
        Visit(*Nodes[I]->Self);
  }

  /// Calls \p Visit on the blocks in \p Numbers, which it may add to.
  template <typename Fn>
  void forEachBlock(const llvm::BitVector &Numbers, Fn Visit) {
    for (unsigned I : Numbers.set_bits())
      if (Nodes[I] && !Nodes[I]->Removed)
        Visit(*Nodes[I]->Self);
  }

  Block *next(Block &B) const {
    Block *Next = B.getNextNode();
    return Next && !(*this)[*Next].Removed ? Next : nullptr;
  }
  /// The block that falls into \p B in the present layout, if any.
  Block *fallingInto(Block &B) const {
    Block *Previous = B.getPrevNode();
    return Previous && (*this)[*Previous].Out.leadsTo(&B) ? Previous : nullptr;
  }
  /// Something other than a branch enters \p B, or names it.
  static bool isAnchored(const Block &B) {
    return B.isEHPad() || B.hasAddressTaken() ||
           B.isInlineAsmBrIndirectTarget() || B.hasLabelMustBeEmitted() ||
           B.isEHScopeEntry() || compat::isEHContinuation(B) ||
           &B == &B.getParent()->front();
  }
  /// Where the branches that the exit stands for begin.
  Block::iterator bodyEnd(Block &B) const;
  /// The exit's condition negated, if the target can express that.
  std::optional<Condition> reversed(const Exit &E) const;
  /// Whether \p A's condition is \p B's (true), its negation (false), or
  /// neither.
  std::optional<bool> polarity(const Exit &A, const Exit &B) const;
  bool tracksLiveness() const { return TracksLiveness; }

  /// Rounds let a rule skip what has not changed since it last looked.
  void startRound() {
    ChangedLately = ChangedNow;
    ChangedNow.reset();
  }
  void touch(Block &B) {
    ChangedNow.set(B.getNumber());
    ChangedLately.set(B.getNumber());
    Touched.push_back(&B);
  }
  /// The blocks touched since the last call.
  llvm::SmallVector<Block *, 8> takeTouched() { return std::move(Touched); }
  /// By block number. At first every block counts as changed.
  const llvm::BitVector &changedInThisRound() const { return ChangedNow; }
  /// The same for this round and the one before it.
  const llvm::BitVector &changedLately() const { return ChangedLately; }

  /// Sends \p From's edge to \p Old to \p New. \p From must not be an opaque
  /// block that falls into \p Old.
  void redirect(Block &From, Block &Old, Block &New);
  /// Makes the jump tables name \p New wherever they name \p Old.
  void forwardJumpTables(Block &Old, Block &New);
  /// Replaces \p B's conditional branch by a jump to one of its two targets.
  void dropCondition(Block &B, Block &To);
  /// Moves \p At and all after it to a new block, and returns that block.
  Block &split(Block &B, Block::iterator At);
  /// Erases \p At and all after it, and goes to \p To instead.
  void replaceTail(Block &B, Block::iterator At, Block &To);
  /// Gives \p Kept's branches a source location that suits \p Dropped's too.
  void mergeBranchLocation(Block &Kept, Block &Dropped);
  /// Leaves \p B's exit without instructions until commit().
  void eraseBranches(Block &B);
  /// Appends \p B's only successor to it. \p B's jump must have been erased,
  /// and so is the successor's: finding it later would cost the joint length.
  void absorbSuccessor(Block &B);
  /// Deletes a block that nothing live reaches.
  void remove(Block &B);
  void updateLiveIns(Block &B) const;

  /// Writes the branches that the layout needs, and erases removed blocks.
  void commit();

private:
  Node &addNode(Block &B);
  void analyse(Block &B);
  llvm::DebugLoc branchLocation(Block &B) const;
  void moveExit(Block &From, Block &To);
  void writeBranches(Block &B);
  Block *finalTarget(Block *B);
  void eraseRemovedBlocks();

  llvm::MachineFunction &MF;
  const llvm::TargetInstrInfo &TII;
  /// By block number. Rules hold on to nodes while blocks are added.
  llvm::SmallVector<Node *, 32> Nodes;
  llvm::SpecificBumpPtrAllocator<Node> Storage;
  llvm::SmallVector<Block *, 8> Touched;
  llvm::BitVector ChangedNow, ChangedLately;
  bool TracksLiveness;
};

/// Whether \p MI is there for debuggers and profilers only.
inline bool isAnnotation(const llvm::MachineInstr &MI) {
  return MI.isDebugOrPseudoInstr();
}

/// Whether \p B holds nothing but its terminators, and annotations.
inline bool hasEmptyBody(const Block &B) {
  for (const llvm::MachineInstr &MI : B)
    if (!isAnnotation(MI))
      return MI.isTerminator();
  return true;
}

/// Whether \p MI may be present with -g and absent without it.
inline bool dependsOnDebugInfo(const llvm::MachineInstr &MI) {
  return MI.isDebugInstr() || MI.isCFIInstruction();
}

/// Erases a range of instructions along with their call-site records.
void eraseInstructions(Block &B, Block::iterator From, Block::iterator To);

} // namespace refold

#endif
