// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Cuts blocks into segments and finds where each leads, by what the machine
// would do: branch operands, layout, jump tables and the exception table. The
// successor lists are consulted only where those are silent.

#include "Check/OpBuilder.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace llvm;

namespace refold::check {
namespace {

/// Keys of targets. Operand indices count up from FirstOperandKey.
constexpr uint64_t OnwardKey = 0, PadKey = 1, FirstOperandKey = 2,
                   FirstBlockKey = 1U << 30;

class SegmentBuilder {
public:
  SegmentBuilder(Program &Out, const Locations &Locs, const MachineFunction &MF,
                 Stage At, function_ref<uint64_t(BlockId)> KeyOf)
      : Out(Out), Code(Out.Code), KeyOf(KeyOf), Build(Out, Locs, MF, At),
        TII(*MF.getSubtarget().getInstrInfo()) {}

  void run();

private:
  void indexTables();
  void cutBlock();
  bool addPossibleExit(const Instr &I);
  void addConditionalExit(const OpBuilder::ConditionalExit &Parts);
  void addAnalyzedEnding(ArrayRef<const Instr *> Conditional);
  void findThrowingCalls();
  void addExceptionTargets(const TryRange *Range, Segment &Leaving);
  void addIndirectTargets(Segment &Leaving);

  SegmentId addSegment();
  void open(SegmentId Id);
  void close(Ending Kind, Shape Test, ArrayRef<Target> Targets);
  void closeBranch(Shape Test, bool Reversed, SegmentId Taken,
                   SegmentId NotTaken);
  SegmentId edgeTo(BlockId Id);
  SegmentId fallThrough();
  Target byIdentity(BlockId Id);

  Program &Out;
  const FunctionSnapshot &Code;
  function_ref<uint64_t(BlockId)> KeyOf;
  OpBuilder Build;
  const TargetInstrInfo &TII;

  const Block *Home = nullptr;
  SegmentId Current = 0;
  /// The block of which each block was last seen to be a successor.
  std::vector<const Block *> SuccessorOf;
  SmallVector<BlockId, 2> Pads;
  /// The block's calls that may unwind to a pad, each with its range if any.
  SmallDenseMap<const Instr *, const TryRange *, 4> Throwers;

  DenseMap<BlockId, SmallVector<unsigned, 1>> TablesByFirstEntry;
  DenseMap<const MCSymbol *, const TryRange *> RangesByEnd;
  DenseMap<const MCSymbol *, BlockId> LabelHomes;
};

} // namespace

SegmentId SegmentBuilder::addSegment() {
  Out.Segments.emplace_back().Home = Home;
  return Out.Segments.size() - 1;
}

void SegmentBuilder::open(SegmentId Id) {
  Current = Id;
  Out.Segments[Id].Begin = Out.Ops.size();
}

void SegmentBuilder::close(Ending Kind, Shape Test, ArrayRef<Target> Targets) {
  Segment &S = Out.Segments[Current];
  S.End = Out.Ops.size();
  S.Ends = Kind;
  S.Test = Test;
  S.Targets.assign(Targets.begin(), Targets.end());
}

void SegmentBuilder::closeBranch(Shape Test, bool Reversed, SegmentId Taken,
                                 SegmentId NotTaken) {
  if (Reversed)
    std::swap(Taken, NotTaken);
  close(Ending::Branch, Test, {{0, NotTaken}, {1, Taken}});
}

/// An edge that the successor list lacks leads nowhere: later passes would not
/// know of it.
SegmentId SegmentBuilder::edgeTo(BlockId Id) {
  const Block *To = Code.find(Id, Home + 1);
  if (!To || SuccessorOf[Code.indexOf(*To)] != Home)
    return addSegment();
  return Code.indexOf(*To);
}

SegmentId SegmentBuilder::fallThrough() {
  const Block *Next = Home + 1;
  return Home == &Code.Blocks.back() || Next->IsPad ? addSegment()
                                                    : edgeTo(Next->Id);
}

Target SegmentBuilder::byIdentity(BlockId Id) {
  return {FirstBlockKey + KeyOf(Id), edgeTo(Id)};
}

void SegmentBuilder::indexTables() {
  Out.UsedTables.resize(Code.JumpTables.size());
  RangesByEnd.reserve(Code.TryRanges.size());
  LabelHomes.reserve(3 * Code.TryRanges.size());
  for (const TryRange &Range : Code.TryRanges)
    RangesByEnd[Range.End] = &Range;
  if (Code.JumpTables.empty() && Code.TryRanges.empty())
    return;
  for (const Block &B : Code.Blocks)
    for (const Instr &I : Code.instrs(B))
      if (I.opcode() == TargetOpcode::EH_LABEL && I.Operands[0].isMCSymbol())
        LabelHomes[I.Operands[0].getMCSymbol()] = B.Id;
      else if (!Code.JumpTables.empty())
        for (const MachineOperand &MO : I.Operands)
          if (MO.isJTI())
            Out.UsedTables.set(MO.getIndex());
  for (unsigned Table : Out.UsedTables.set_bits())
    if (!Code.JumpTables[Table].empty())
      TablesByFirstEntry[Code.JumpTables[Table].front()].push_back(Table);
}

void SegmentBuilder::findThrowingCalls() {
  Throwers.clear();
  if (Pads.empty() && RangesByEnd.empty())
    return;
  const TryRange *Range = nullptr;
  const Instr *LastCall = nullptr;
  for (const Instr &I : reverse(Code.instrs(*Home))) {
    if (I.Desc->isCall()) {
      LastCall = LastCall ? LastCall : &I;
      if (Range)
        Throwers[&I] = Range;
    } else if (I.opcode() == TargetOpcode::EH_LABEL &&
               I.Operands[0].isMCSymbol()) {
      Range = RangesByEnd.lookup(I.Operands[0].getMCSymbol());
      const Block *Pad = Range ? Code.find(Range->Pad) : nullptr;
      if (!Pad || !Pad->IsPad)
        Range = nullptr;
    }
  }
  // Funclets, setjmp-based unwinding and parsed MIR have no table of ranges.
  if (Throwers.empty() && LastCall)
    Throwers[LastCall] = nullptr;
}

void SegmentBuilder::addExceptionTargets(const TryRange *Range,
                                         Segment &Leaving) {
  if (!Range) {
    for (BlockId Pad : Pads)
      Leaving.Targets.push_back(Pads.size() == 1 ? Target{PadKey, edgeTo(Pad)}
                                                 : byIdentity(Pad));
    return;
  }
  // The table drops a row if any of its three labels is missing.
  bool Emitted = LabelHomes.contains(Range->Begin) &&
                 LabelHomes.lookup(Range->PadLabel) == Range->Pad;
  Leaving.Test = mix(Range->Handlers, Emitted);
  Leaving.Targets.push_back({PadKey, edgeTo(Range->Pad)});
}

/// Nothing ties a jump to its table, so it gets every table that it could use.
void SegmentBuilder::addIndirectTargets(Segment &Leaving) {
  auto IsSuccessor = [&](BlockId Id) {
    const Block *B = Code.find(Id);
    return B && SuccessorOf[Code.indexOf(*B)] == Home;
  };
  for (BlockId Successor : Home->Successors)
    for (unsigned Table : TablesByFirstEntry.lookup(Successor))
      if (all_of(Code.JumpTables[Table], IsSuccessor))
        for (auto [Entry, To] : enumerate(Code.JumpTables[Table]))
          Leaving.Targets.push_back(
              {Target::tableKey(Table, Entry), edgeTo(To)});
  bool HasTable = !Leaving.Targets.empty();
  for (BlockId Successor : Home->Successors)
    if (const Block *B = Code.find(Successor);
        B && (B->AddressTaken || !HasTable))
      Leaving.Targets.push_back(byIdentity(Successor));
}

void SegmentBuilder::addConditionalExit(
    const OpBuilder::ConditionalExit &Parts) {
  SegmentId Taken = addSegment(), Onward = addSegment();
  Out.Ops.push_back(Parts.Test);
  closeBranch(Parts.Test.Function, Parts.Reversed, Taken, Onward);
  open(Taken);
  Out.Ops.emplace_back(Parts.Exit).Decides = true;
  close(Ending::Stop, 0, {});
  open(Onward);
}

static bool isJump(const Instr &I) {
  return I.Desc->isUnconditionalBranch() && !I.PredicatedTerminator;
}

/// Returns whether control can reach the next instruction.
bool SegmentBuilder::addPossibleExit(const Instr &I) {
  if (auto Parts = Build.conditionalExit(I)) {
    addConditionalExit(*Parts);
    return true;
  }
  std::optional<Op> Step = Build.instruction(I);
  if (!Step)
    return true;

  Segment Leaving;
  bool Terminates = I.Desc->isTerminator();
  if (Terminates || I.opcode() == TargetOpcode::INLINEASM_BR)
    for (auto [Index, MO] : enumerate(I.Operands))
      if (MO.isMBB())
        Leaving.Targets.push_back(
            {FirstOperandKey + Index, edgeTo(MO.getMBB())});
  if (isJump(I) && Leaving.Targets.size() == 1) {
    close(Ending::Goto, 0, Leaving.Targets);
    return false;
  }
  if (Terminates && I.Desc->isBranch() && !I.Desc->isReturn() &&
      Leaving.Targets.empty())
    addIndirectTargets(Leaving);
  else if (Throwers.contains(&I) || (Terminates && !I.Desc->isBranch()))
    addExceptionTargets(Throwers.lookup(&I), Leaving);

  bool Continues =
      !Terminates || !I.Desc->isBarrier() || I.PredicatedTerminator;
  Step->Decides = !Leaving.Targets.empty() || !Continues;
  Out.Ops.push_back(*Step);
  if (!Step->Decides)
    return true;
  SegmentId Onward = Continues ? addSegment() : 0;
  if (Continues)
    Leaving.Targets.push_back({OnwardKey, Onward});
  sort(Leaving.Targets,
       [](const Target &A, const Target &B) { return A.Key < B.Key; });
  if (Leaving.Targets.empty() && Step->Kind == OpKind::Exit)
    close(Ending::Stop, 0, {});
  else
    close(Ending::Choice, Leaving.Test, Leaving.Targets);
  if (Continues)
    open(Onward);
  return Continues;
}

void SegmentBuilder::addAnalyzedEnding(ArrayRef<const Instr *> Conditional) {
  const Branching &Branch = *Home->Branch;
  SegmentId Taken = Branch.Taken ? edgeTo(Branch.Taken) : fallThrough();
  if (Branch.Condition.empty() || Conditional.empty())
    return close(Ending::Goto, 0, {{OnwardKey, Taken}});
  SegmentId NotTaken =
      Branch.NotTaken ? edgeTo(Branch.NotTaken) : fallThrough();
  ConditionShape Condition = shapeOf(Branch.Condition, TII);
  Out.Ops.push_back(Build.test(Conditional, Condition.Test));
  closeBranch(Condition.Test, Condition.Reversed, Taken, NotTaken);
}

void SegmentBuilder::cutBlock() {
  Pads.clear();
  for (BlockId Id : Home->Successors)
    if (const Block *Successor = Code.find(Id, Home + 1)) {
      SuccessorOf[Code.indexOf(*Successor)] = Home;
      if (Successor->IsPad)
        Pads.push_back(Id);
    }
  findThrowingCalls();
  open(Code.indexOf(*Home));
  Out.Segments[Current].Home = Home;
  if (Home->IsPad)
    Out.Ops.push_back(Build.landing());

  SmallVector<const Instr *, 2> Conditional;
  for (const Instr &I : Code.instrs(*Home)) {
    if (!I.Desc->isTerminator() &&
        !(I.Desc->isCall() && Throwers.contains(&I)) &&
        I.opcode() != TargetOpcode::INLINEASM_BR) {
      if (std::optional<Op> Step = Build.instruction(I))
        Out.Ops.push_back(*Step);
    } else if (Home->Branch && I.Desc->isTerminator() && I.Desc->isBranch()) {
      if (!isJump(I))
        Conditional.push_back(&I);
    } else if (!addPossibleExit(I)) {
      return;
    }
  }
  if (Home->Branch)
    addAnalyzedEnding(Conditional);
  else
    close(Ending::Goto, 0, {{OnwardKey, fallThrough()}});
}

void SegmentBuilder::run() {
  Out.Ops.reserve(Code.Instrs.size());
  Out.Segments.reserve(2 * Code.Blocks.size());
  Out.Segments.resize(Code.Blocks.size());
  SuccessorOf.resize(Code.Blocks.size());
  indexTables();
  for (const Block &B : Code.Blocks) {
    Home = &B;
    cutBlock();
  }
}

/// Finds where each chain of Gotos ends. A cycle ends at one of its segments.
static void followGotos(Program &P) {
  std::vector<Segment> &Segments = P.Segments;
  BitVector Visited(Segments.size());
  SmallVector<SegmentId, 16> Chain;
  for (SegmentId Start = 0; Start != Segments.size(); ++Start, Chain.clear()) {
    SegmentId Id = Start;
    for (; !Visited[Id]; Id = Segments[Id].Targets[0].To) {
      Visited.set(Id);
      Chain.push_back(Segments[Id].Last = Id);
      if (Segments[Id].Ends != Ending::Goto)
        break;
    }
    auto Cycle = make_range(find(Chain, Id), Chain.end());
    if (!Cycle.empty() && Segments[Id].Ends == Ending::Goto &&
        all_of(Cycle, [&](SegmentId In) {
          return all_of(P.ops(Segments[In]), std::mem_fn(&Op::isTransfer));
        }))
      Segments[Id].Ends = Ending::Spin;
    for (SegmentId In : Chain)
      Segments[In].Last = Segments[Id].Last;
  }
}

Program::Program(const FunctionSnapshot &Code, const Locations &Locs,
                 const MachineFunction &MF, Stage At,
                 function_ref<uint64_t(BlockId)> KeyOf)
    : Code(Code), TRI(Locs.TRI) {
  SegmentBuilder(*this, Locs, MF, At, KeyOf).run();
  followGotos(*this);
}

Shape Program::shapeOf(const Op &Step) const {
  if (Step.Function || !Step.Source)
    return Step.Function;
  const Instr &I = *Step.Source;
  Step.Function = check::shapeOf(I, *I.Desc, I.Operands, Code, TRI);
  // Units do not tell a register from its lower half; counting parts does.
  if (I.opcode() == TargetOpcode::COPY && I.Operands[0].getReg().isPhysical())
    for ([[maybe_unused]] MCPhysReg Part : TRI.subregs(I.Operands[0].getReg()))
      ++Step.Function;
  return Step.Function;
}

} // namespace refold::check
