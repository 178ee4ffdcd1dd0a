// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_CHECK_PROGRAM_H
#define REFOLD_CHECK_PROGRAM_H

#include "Check/Check.h"
#include "Check/Locations.h"
#include "Check/Shape.h"
#include "llvm/ADT/BitVector.h"

namespace refold::check {

enum class OpKind : uint8_t {
  Compute,  ///< Its results are unknown functions of its inputs.
  Exit,     ///< A return or tail call: it reads, and nothing runs after it.
  Copy,     ///< COPY of a virtual register, in two-address lowering.
  Undefine, ///< IMPLICIT_DEF.
  Kill,     ///< KILL of physical registers: what it does not read is undefined.
  Insert,   ///< INSERT_SUBREG.
  Sequence, ///< REG_SEQUENCE.
};

enum class Effect : uint8_t {
  None,
  Load,
  Store,
  /// A fence, or a volatile or atomic access.
  Ordered,
  Unknown,
};

/// One step of a Program: an instruction, or what a block's branches test.
struct Op {
  /// Null for what no instruction stands for.
  const Instr *Source = nullptr;
  llvm::ArrayRef<llvm::MachineOperand> Operands;
  /// Zero until Program::shapeOf() is asked, which for most steps is never.
  mutable Shape Function = 0;
  OpKind Kind = OpKind::Compute;
  Effect Does = Effect::None;
  bool MayRaise = false;
  /// Whether its result chooses among the segment's targets.
  bool Decides = false;

  /// Whether its results are its inputs, rearranged.
  bool isTransfer() const { return Kind > OpKind::Exit; }
};

using SegmentId = uint32_t;

enum class Ending : uint8_t {
  Goto,   ///< One target.
  Branch, ///< Two: condition false, condition true.
  Choice, ///< Any number, matched up by their keys.
  Spin,   ///< An endless loop that does nothing.
  Stop,
};

struct Target {
  uint64_t Key;
  SegmentId To;

  static uint64_t tableKey(unsigned Table, unsigned Entry) {
    return uint64_t(Table + 1) << 32 | Entry;
  }
  bool isTableEntry() const { return Key >> 32; }
  unsigned table() const { return (Key >> 32) - 1; }
};

/// Straight-line code. A block is cut wherever control may leave it.
struct Segment {
  const Block *Home = nullptr;
  unsigned Begin = 0, End = 0;
  Ending Ends = Ending::Stop;
  /// Equal for two endings that choose alike, given like deciding steps.
  Shape Test = 0;
  llvm::SmallVector<Target, 2> Targets;
  /// Where following Gotos ends.
  SegmentId Last = 0;
};

/// A snapshot with its layout and its encoding of control flow taken away.
/// Segment N is the start of block N.
class Program {
public:
  /// \p KeyOf gives blocks the identities that both versions share.
  Program(const FunctionSnapshot &Code, const Locations &Locs,
          const llvm::MachineFunction &MF, Stage At,
          llvm::function_ref<uint64_t(BlockId)> KeyOf);

  Shape shapeOf(const Op &Step) const;
  llvm::ArrayRef<Op> ops(const Segment &S) const {
    return llvm::ArrayRef(Ops).slice(S.Begin, S.End - S.Begin);
  }
  bool startsBlock(SegmentId Id) const { return Id < Code.Blocks.size(); }

  const FunctionSnapshot &Code;
  const llvm::TargetRegisterInfo &TRI;
  std::vector<Op> Ops;
  std::vector<Segment> Segments;
  /// The jump tables that some instruction names.
  llvm::BitVector UsedTables;
  llvm::BumpPtrAllocator Storage;
};

} // namespace refold::check

#endif
