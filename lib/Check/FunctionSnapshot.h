// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_CHECK_FUNCTIONSNAPSHOT_H
#define REFOLD_CHECK_FUNCTIONSNAPSHOT_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/Support/Allocator.h"
#include <optional>
#include <vector>

namespace refold::check {

/// Identifies a block. A pass may have freed it, so it is never dereferenced.
using BlockId = const llvm::MachineBasicBlock *;

inline unsigned virtualIndex(llvm::Register Reg) {
  return Reg.id() - llvm::Register::index2VirtReg(0).id();
}

/// A copy of a MachineInstr that outlives it.
struct Instr {
  /// What the witness knows it by.
  const void *Id;
  const llvm::MCInstrDesc *Desc;
  llvm::ArrayRef<llvm::MachineOperand> Operands;
  llvm::ArrayRef<llvm::MachineMemOperand *> Accesses;
  /// Operand indices: the def, then the use. Once lowering is done, only those
  /// that the opcode does not prescribe.
  llvm::ArrayRef<std::pair<unsigned, unsigned>> Ties;
  llvm::MCSymbol *PreSymbol, *PostSymbol;
  const llvm::DILocation *Loc;
  /// A hash of the symbols, type ids and metadata that go with it.
  uint64_t Attachments;
  uint32_t Flags, CFIType;
  bool Loads : 1, Stores : 1, Ordered : 1, Invariant : 1, SideEffects : 1,
      MayRaise : 1, Convergent : 1, PredicatedTerminator : 1;

  unsigned opcode() const { return Desc->getOpcode(); }
  bool operator==(const Instr &Other) const;
};

/// How a block ends, where the target's analyzeBranch can tell.
struct Branching {
  BlockId Taken, NotTaken;
  llvm::ArrayRef<llvm::MachineOperand> Condition;
};

struct Block {
  BlockId Id;
  const llvm::BasicBlock *Source;
  unsigned Begin, End;
  llvm::ArrayRef<BlockId> Successors;
  /// For the reproducer: placement goes by them. Empty if there is no choice.
  llvm::ArrayRef<llvm::BranchProbability> Probabilities;
  llvm::ArrayRef<llvm::MachineBasicBlock::RegisterMaskPair> LiveIns;
  std::optional<Branching> Branch;
  llvm::MBBSectionID Section = 0;
  bool IsPad, AddressTaken;
  /// Control can arrive by a way that the CFG does not show.
  bool Escapes;

  bool hasLiveInsOf(const Block &Other) const;
};

/// One row of the exception table: calls between the labels unwind to Pad.
struct TryRange {
  const llvm::MCSymbol *Begin, *End, *PadLabel;
  BlockId Pad;
  uint64_t Handlers;
};

/// A copy of a function's code at one moment, less its debug instructions.
class FunctionSnapshot {
public:
  /// With \p Borrows, it is valid only until \p MF changes, and quicker to
  /// make.
  FunctionSnapshot(llvm::MachineFunction &MF, bool AnalyzeBranches,
                   bool Borrows);

  /// The same function with no instructions yet. It borrows this one's storage.
  FunctionSnapshot skeleton() const;

  /// Copies \p MI into this snapshot's storage, without adding it to a block.
  void capture(const llvm::MachineInstr &MI, Instr &Into);

  llvm::ArrayRef<Instr> instrs(const Block &B) const {
    return llvm::ArrayRef(Instrs).slice(B.Begin, B.End - B.Begin);
  }
  const Block *find(BlockId Id) const;
  /// Quicker if it is \p Likely, which may be one past the last.
  const Block *find(BlockId Id, const Block *Likely) const {
    return Likely != Blocks.data() + Blocks.size() && Likely->Id == Id
               ? Likely
               : find(Id);
  }
  unsigned indexOf(const Block &B) const { return &B - Blocks.data(); }
  unsigned indexOf(const Instr &I) const { return &I - Instrs.data(); }

  bool operator==(const FunctionSnapshot &Other) const;

  std::vector<Block> Blocks;
  std::vector<Instr> Instrs;
  std::vector<llvm::ArrayRef<BlockId>> JumpTables;
  std::vector<TryRange> TryRanges;
  unsigned NumVirtualRegs = 0;
  bool TracksLiveness = false;
  llvm::MachineFunctionProperties Properties;

private:
  FunctionSnapshot() = default;
  template <typename T, typename Range>
  llvm::MutableArrayRef<T> keep(const Range &Items);
  llvm::ArrayRef<llvm::MachineOperand>
  keepOperands(llvm::ArrayRef<llvm::MachineOperand> Operands);
  llvm::ArrayRef<std::pair<unsigned, unsigned>>
  keepTies(const llvm::MachineInstr &MI);
  void captureBlock(llvm::MachineBasicBlock &MBB, bool AnalyzeBranches);

  bool Borrows = false, ListsAllTies = true;
  llvm::BumpPtrAllocator Storage;
  /// Filled on first use: an unchanged function never needs it.
  mutable llvm::DenseMap<BlockId, unsigned> BlockIndex;
};

} // namespace refold::check

#endif
