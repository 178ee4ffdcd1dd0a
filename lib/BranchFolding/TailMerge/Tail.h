// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_BRANCHFOLDING_TAILMERGE_TAIL_H
#define REFOLD_BRANCHFOLDING_TAILMERGE_TAIL_H

#include "BranchFolding/FoldingContext.h"

namespace refold {

/// The end of one block, taken an instruction at a time from the bottom up.
/// Taking changes no code: gather() does, once a merge is decided.
class Tail {
public:
  Tail(MachineBasicBlock &B, MachineBasicBlock::iterator BodyEnd);

  MachineBasicBlock &block() const { return *Owner; }
  /// The instructions taken, last first.
  llvm::ArrayRef<llvm::MachineInstr *> taken(unsigned Length) const {
    return llvm::ArrayRef(Taken).take_front(Length);
  }
  bool isWholeBlock(unsigned Length) const {
    return Length == Taken.size() && !next();
  }
  bool isInOrder(unsigned Length) const { return Length <= InOrder; }
  /// Whether the instructions already end the block, in whatever order.
  bool isContiguous(unsigned Length) const { return settled(Length) == Length; }

  /// The last instruction not yet taken, if the tail may go on with it.
  llvm::MachineInstr *next() const;
  /// The instructions that might be taken next if they can sink, last first.
  void nearby(const CodeMotionLegality &Motion,
              llvm::SmallVectorImpl<llvm::MachineInstr *> &Result) const;
  /// Whether \p MI, from nearby(), can sink below what is not taken.
  bool canSink(const CodeMotionLegality &Motion, llvm::MachineInstr &MI) const;
  void take(llvm::MachineInstr &MI);

  /// The unwind directives that the next instruction taken would enclose.
  llvm::SmallVector<llvm::MachineInstr *, 4> cfiBefore() const;
  /// The instruction that a tail of \p Length has directly after the head.
  MachineBasicBlock::iterator boundary(unsigned Length) const {
    return Cuts[Length].At;
  }

  /// Moves \p Length instructions together, and returns where they begin.
  MachineBasicBlock::iterator gather(const CodeMotionLegality &Motion,
                                     unsigned Length);
  /// The gathered instructions are now the whole of \p B.
  void moveTo(MachineBasicBlock &B, unsigned Length,
              MachineBasicBlock::iterator NewBodyEnd);

  /// Set once the block jumps to another's copy.
  bool Dropped = false;

private:
  llvm::MachineInstr *above(llvm::MachineInstr *MI) const;
  unsigned settled(unsigned Length) const { return Cuts[Length].Settled; }

  /// The longest contiguous part of a tail, and where that begins.
  struct Cut {
    unsigned Settled;
    MachineBasicBlock::iterator At;
  };

  MachineBasicBlock *Owner;
  llvm::SmallVector<llvm::MachineInstr *, 8> Taken;
  /// One for each length, from zero.
  llvm::SmallVector<Cut, 8> Cuts;
  /// Passed over, last first. They stay in the head unless taken later.
  llvm::SmallVector<llvm::MachineInstr *, 4> Skipped;
  /// The last instruction that is neither taken nor skipped.
  llvm::MachineInstr *Cursor;
  /// The highest of those taken.
  llvm::MachineInstr *Highest = nullptr;
  /// How many of Taken end the block in that order.
  unsigned InOrder = 0;
  /// A directive that no other tail was compared with lies among those taken.
  bool EnclosesCFI = false;
};

/// One copy of a common tail stays, and the other blocks jump to it.
struct MergePlan {
  Tail *Kept;
  llvm::SmallVector<Tail *, 4> Dropped;
  unsigned Length;
};

/// Picks the copy to keep, and those of \p Tails that gain by jumping to it.
std::optional<MergePlan>
planMerge(FoldingContext &F, llvm::ArrayRef<Tail *> Tails, unsigned Length);
void applyMerge(FoldingContext &F, const MergePlan &Plan);

/// Renames the one register that dies at \p MI and sets it apart from \p Model.
bool renameToMatch(FoldingContext &F, llvm::MachineInstr &MI,
                   const llvm::MachineInstr &Model);

} // namespace refold

#endif
