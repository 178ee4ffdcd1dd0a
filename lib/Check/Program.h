// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_CHECK_PROGRAM_H
#define REFOLD_CHECK_PROGRAM_H

#include "Check/Locations.h"
#include "Check/Shape.h"
#include "llvm/ADT/BitVector.h"

namespace refold::check {

enum class OpKind : uint8_t {
  Compute,  ///< Its results are unknown functions of its inputs.
  Exit,     ///< A return or tail call: it reads, and nothing runs after it.
  Copy,     ///< COPY, with a virtual register on either side.
  Phis,     ///< Def, use, def, use...: copied all at once.
  Undefine, ///< IMPLICIT_DEF.
  Insert,   ///< INSERT_SUBREG.
  Sequence, ///< REG_SEQUENCE.
};

/// In the order of how little may cross them.
enum class Effect : uint8_t {
  None,
  Load,
  OrderedLoad,
  Fence,
  Store,
  OrderedStore,
  Unknown,
};

/// One step of a Program: an instruction, or what a block's branches test.
struct Op {
  /// Null for what no instruction stands for.
  const Instr *Source = nullptr;
  llvm::ArrayRef<llvm::MachineOperand> Operands;
  Shape Function = 0;
  OpKind Kind = OpKind::Compute;
  Effect Does = Effect::None;
  bool MayRaise = false;
  /// Whether its result chooses among the segment's targets.
  bool Decides = false;

  /// A pass must keep these one for one, so counting them tells whether two
  /// versions have come equally far. It may make a load more strictly ordered.
  uint32_t progress() const { return Does >= Effect::Store ? Function : 0; }
};

using SegmentId = uint32_t;

enum class Ending : uint8_t {
  Goto,   ///< One target.
  Branch, ///< Two: condition false, condition true.
  Choice, ///< Any number, matched up by their keys.
  Spin,   ///< A Goto picked to stand for an endless loop without branches.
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
  /// Equal for two endings that choose alike, given equal decisions.
  Shape Test = 0;
  llvm::SmallVector<Target, 2> Targets;
  unsigned NumPredecessors = 0;

  /// Following Gotos from the start: the segment where they end, the steps
  /// taken and the sum of Op::progress.
  SegmentId Last = 0;
  unsigned Distance = 0;
  uint32_t Progress = 0;
};

/// An image with its layout and its encoding of control flow taken away.
/// Segment N is the start of block N.
class Program {
public:
  /// \p Original gives blocks the identities that both versions share.
  Program(const FunctionSnapshot &Code, const FunctionSnapshot &Original,
          const Locations &Locs, const llvm::MachineFunction &MF);

  llvm::ArrayRef<Op> ops(const Segment &S) const {
    return llvm::ArrayRef(Ops).slice(S.Begin, S.End - S.Begin);
  }
  bool startsBlock(SegmentId Id) const { return Id < Code.Blocks.size(); }

  const FunctionSnapshot &Code;
  std::vector<Op> Ops;
  std::vector<Segment> Segments;
  /// The jump tables that some instruction names.
  llvm::BitVector UsedTables;
  llvm::BumpPtrAllocator Storage;
};

} // namespace refold::check

#endif
