// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Check/Product.h"
#include "llvm/ADT/DenseSet.h"

using namespace llvm;

namespace refold::check {
namespace {

/// From the start of a segment to the next join or choice.
struct Stretch {
  Point End;
  unsigned NumSegments = 0;
  uint32_t Progress = 0;
};

} // namespace

static Stretch stretchFrom(const Program &Code, SegmentId Start) {
  const std::vector<Segment> &Segments = Code.Segments;
  Stretch Result{{Start, true}, 1, Segments[Start].Progress};
  for (SegmentId &Id = Result.End.Segment; Segments[Id].Ends == Ending::Goto;
       ++Result.NumSegments) {
    Id = Segments[Id].Targets[0].To;
    if (Segments[Id].NumPredecessors > 1) {
      Result.End.AtEnd = false;
      Result.Progress -= Segments[Id].Progress;
      break;
    }
  }
  return Result;
}

static int distanceLeft(const Program &Code, Point P) {
  return P.AtEnd ? 0 : Code.Segments[P.Segment].Distance;
}

/// A side without a start stays where it is.
void Product::addEdge(NodeId From, std::optional<SegmentId> OldStart,
                      std::optional<SegmentId> NewStart, uint8_t Way) {
  auto Advance = [](const Program &Code, Point At,
                    std::optional<SegmentId> Start) -> Stretch {
    if (!Start)
      return {At};
    bool StepsIntoJoin = At.AtEnd && Code.Segments[*Start].NumPredecessors > 1;
    return StepsIntoJoin ? Stretch{{*Start, false}} : stretchFrom(Code, *Start);
  };
  Stretch OldPath = Advance(Old.Code, Nodes[From].Old, OldStart);
  Stretch NewPath = Advance(New.Code, Nodes[From].New, NewStart);

  Node Reached;
  Reached.Old = OldPath.End;
  Reached.New = NewPath.End;
  Reached.Lead = Nodes[From].Lead + OldPath.Progress - NewPath.Progress;
  if (Nodes[From].Leaves == Move::Walk)
    Reached.Decided = Nodes[From].Decided;
  else if (isRepeatedAhead(Nodes[From], *OldStart))
    Reached.Decided = Way;
  auto [Found, IsNew] = Known.try_emplace(Reached.key(), Nodes.size());
  if (IsNew)
    Nodes.push_back(std::move(Reached));
  Nodes[From].Out.push_back(Edges.size());
  Nodes[Found->second].In.push_back(Edges.size());
  Edges.push_back({From, Found->second,
                   Old.execute(OldStart.value_or(0), OldPath.NumSegments),
                   New.execute(NewStart.value_or(0), NewPath.NumSegments),
                   Way});
}

/// Any order of steps is right. Keeping the sides equally far from their next
/// choice lets paths share nodes, and so keeps the graph linear in size.
void Product::walk(NodeId Id) {
  Point OldAt = Nodes[Id].Old, NewAt = Nodes[Id].New;
  bool MoveOld = !OldAt.AtEnd, MoveNew = !NewAt.AtEnd;
  if (MoveOld && MoveNew) {
    Point OldEnd = stretchFrom(Old.Code, OldAt.Segment).End;
    Point NewEnd = stretchFrom(New.Code, NewAt.Segment).End;
    int OldNext = distanceLeft(Old.Code, OldEnd);
    int NewNext = distanceLeft(New.Code, NewEnd);
    // Sides that come to one block are level, however much code it has gained.
    bool Meet = OldEnd.AtEnd == NewEnd.AtEnd &&
                Old.Code.Segments[OldEnd.Segment].Home->Id ==
                    New.Code.Segments[NewEnd.Segment].Home->Id;
    int Gap = Meet ? 0 : std::abs(OldNext - NewNext);
    if (std::abs(OldNext - distanceLeft(New.Code, NewAt)) < Gap)
      MoveNew = false;
    else if (std::abs(NewNext - distanceLeft(Old.Code, OldAt)) < Gap)
      MoveOld = false;
  }
  addEdge(Id, MoveOld ? std::optional(OldAt.Segment) : std::nullopt,
          MoveNew ? std::optional(NewAt.Segment) : std::nullopt);
}

static const Instr *lastInstr(const Program &Code, const Segment &S) {
  for (const Op &Step : reverse(Code.ops(S)))
    if (Step.Source)
      return Step.Source;
  ArrayRef<Instr> Body = Code.Code.instrs(*S.Home);
  return Body.empty() ? nullptr : &Body.back();
}

VerifyFailure Product::failureAt(NodeId Id, StringRef Reason) const {
  return {Reason, lastInstr(Old.Code, oldSegment(Nodes[Id])),
          lastInstr(New.Code, newSegment(Nodes[Id])), Id};
}

Finding Product::branchTogether(NodeId Id) {
  ArrayRef<Target> OldTargets = oldSegment(Nodes[Id]).Targets;
  ArrayRef<Target> NewTargets = newSegment(Nodes[Id]).Targets;
  SmallDenseSet<std::pair<SegmentId, SegmentId>, 4> Paired;
  for (const Target &To : OldTargets) {
    const Target *Match = partition_point(
        NewTargets, [&](const Target &T) { return T.Key < To.Key; });
    if (Match == NewTargets.end() || Match->Key != To.Key) {
      // The jump only might have used this table, and evidently did not.
      if (To.isTableEntry() && !New.Code.UsedTables[To.table()])
        continue;
      return failureAt(Id, "a destination is lost");
    }
    if (!To.isTableEntry() || Paired.insert({To.To, Match->To}).second)
      addEdge(Id, To.To, Match->To, To.Key == 1);
  }
  return std::nullopt;
}

bool Product::spinsAlong(const Node &N) const {
  return N.Leaves != Move::Walk && N.Lead == 0 &&
         newSegment(N).Ends == Ending::Spin;
}

void Product::branchAlone(NodeId Id) {
  DropsBranches = true;
  DropsLastBranchOfLoop |= newSegment(Nodes[Id]).Ends == Ending::Spin;
  std::optional<SegmentId> NewStart;
  if (spinsAlong(Nodes[Id]))
    NewStart = newSegment(Nodes[Id]).Targets[0].To;
  const Segment &S = oldSegment(Nodes[Id]);
  SmallDenseSet<SegmentId, 4> Taken;
  for (const Target &To : S.Targets)
    if (S.Ends == Ending::Branch
            ? Nodes[Id].Leaves == Move::AnyWay || Nodes[Id].Way == To.Key
            : Taken.insert(To.To).second)
      addEdge(Id, To.To, NewStart, To.Key == 1);
}

Finding Product::expand(NodeId Id) {
  Node &N = Nodes[Id];
  if (!N.Old.AtEnd || !N.New.AtEnd) {
    walk(Id);
    return std::nullopt;
  }
  unsigned Skipped = Guesses.Skipped.lookup(N.key());
  SmallVector<Move, 3> Moves = likelyMoves(Id, /*All=*/Skipped != 0);
  if (Moves.empty())
    return failureAt(Id, "control flow differs");
  N.Leaves = Moves[Skipped % Moves.size()];
  if (N.Leaves == Move::Both)
    return branchTogether(Id);
  if (N.Leaves == Move::Follows)
    N.Way = *wayDecidedEarlier(Id);
  branchAlone(Id);
  return std::nullopt;
}

Finding Product::build() {
  Nodes.reserve(2 * Old.Code.Segments.size());
  Edges.reserve(3 * Old.Code.Segments.size());
  Known.reserve(2 * Old.Code.Segments.size());
  Node &Start = Nodes.emplace_back();
  Start.Old = Start.New = {0, true};
  addEdge(Root, 0, 0);
  const FunctionSnapshot &OldCode = Old.Code.Code, &NewCode = New.Code.Code;
  for (const Block &B : OldCode.Blocks) {
    if (!B.Escapes)
      continue;
    const Block *Same = NewCode.find(B.Id);
    if (!Same)
      return VerifyFailure{"a block whose address is taken is gone"};
    addEdge(Root, OldCode.indexOf(B), NewCode.indexOf(*Same));
  }

  size_t MaxNodes =
      1024 + 16 * (Old.Code.Segments.size() + New.Code.Segments.size());
  for (NodeId Id = Root + 1; Id != Nodes.size(); ++Id) {
    if (Finding Problem = expand(Id))
      return Problem;
    if (Nodes.size() > MaxNodes)
      return undecided("too many ways to pair the paths");
  }
  if (!DropsBranches)
    return std::nullopt;

  for (NodeId Id = Root + 1; Id != Nodes.size(); ++Id)
    if (Nodes[Id].Leaves == Move::Follows)
      if (Finding Problem = checkDecided(Id))
        return Problem;
  return checkNoLoopIsGone();
}

Finding Product::checkNoLoopIsGone() const {
  auto Waits = [&](const Edge &E) {
    const Node &From = Nodes[E.From];
    return From.Leaves != Move::Both && !spinsAlong(From) &&
           E.New.NumSegments == 0;
  };
  if (std::optional<NodeId> Loop = findCycle(Waits))
    return failureAt(*Loop, "a loop is gone");
  return std::nullopt;
}

std::optional<NodeId>
Product::findCycle(function_ref<bool(const Edge &)> Counts) const {
  std::vector<unsigned> Unresolved(Nodes.size());
  for (const Edge &E : Edges)
    Unresolved[E.To] += Counts(E);
  std::vector<NodeId> Acyclic;
  for (NodeId Id = 0; Id != Nodes.size(); ++Id)
    if (Unresolved[Id] == 0)
      Acyclic.push_back(Id);
  for (size_t Next = 0; Next != Acyclic.size(); ++Next)
    for (EdgeId Out : Nodes[Acyclic[Next]].Out)
      if (Counts(Edges[Out]) && --Unresolved[Edges[Out].To] == 0)
        Acyclic.push_back(Edges[Out].To);
  if (Acyclic.size() == Nodes.size())
    return std::nullopt;
  return find_if(Unresolved, [](unsigned Count) { return Count != 0; }) -
         Unresolved.begin();
}

BitVector Product::nodesThatReachAStop() const {
  BitVector Reaches(Nodes.size());
  SmallVector<NodeId, 32> Pending;
  for (NodeId Id = 0; Id != Nodes.size(); ++Id)
    if (Nodes[Id].Out.empty())
      Pending.push_back(Id);
  while (!Pending.empty()) {
    NodeId Id = Pending.pop_back_val();
    if (Reaches[Id])
      continue;
    Reaches.set(Id);
    for (EdgeId In : Nodes[Id].In)
      Pending.push_back(Edges[In].From);
  }
  return Reaches;
}

} // namespace refold::check
