// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Guesses whether a branch of the old code is still there, and proves the one
// claim about branches that is not about values: that an earlier one decides
// it.

#include "Check/Product.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace refold::check {

constexpr unsigned MaxLookBack = 32;
constexpr unsigned MaxNestedBranches = 3;
constexpr unsigned MaxNodesNearFailure = 256;

static const Op &testOf(const Program &Code, const Segment &S) {
  return Code.ops(S).back();
}

static bool writes(const Op &Step, Register Reg,
                   const TargetRegisterInfo &TRI) {
  return any_of(Step.Operands, [&](const MachineOperand &MO) {
    if (MO.isRegMask())
      return Reg.isPhysical() && MO.clobbersPhysReg(Reg);
    return MO.isReg() && MO.isDef() && MO.getReg() &&
           TRI.regsOverlap(MO.getReg(), Reg);
  });
}

static bool writesInputOf(const Op &Step, const Op &Test,
                          const TargetRegisterInfo &TRI) {
  return Step.Kind != OpKind::Exit &&
         any_of(Test.Operands, [&](const MachineOperand &MO) {
           return MO.isUse() && writes(Step, MO.getReg(), TRI);
         });
}

/// Hashes a branch with the instruction that feeds it, register names and all.
static uint64_t fingerprint(const Program &Code, const Segment &S,
                            const TargetRegisterInfo &TRI) {
  uint64_t Result = 0;
  auto Add = [&](const Op &Step) {
    Result = mix(Result, Step.Function);
    for (const MachineOperand &MO : Step.Operands)
      if (MO.isReg())
        Result = mix(Result, MO.getReg().id());
  };
  const Op &Test = testOf(Code, S);
  Add(Test);
  for (const Op &Step : reverse(Code.ops(S).drop_back()))
    if (writesInputOf(Step, Test, TRI)) {
      Add(Step);
      break;
    }
  return Result;
}

/// Sums up what happens after \p S, if that looks the same whichever way it
/// goes: the progress made, and the next choice that matters.
static std::optional<std::pair<uint32_t, Shape>>
commonFuture(const Program &Code, const Segment &S, unsigned Depth = 0) {
  std::optional<std::pair<uint32_t, Shape>> Common;
  if (S.Ends != Ending::Branch || Depth == MaxNestedBranches)
    return std::nullopt;
  for (const Target &To : S.Targets) {
    const Segment &Arm = Code.Segments[To.To];
    const Segment &Next = Code.Segments[Arm.Last];
    auto Future =
        commonFuture(Code, Next, Depth + 1).value_or(std::pair(0U, Next.Test));
    Future.first += Arm.Progress;
    if (Common && Common != Future)
      return std::nullopt;
    Common = Future;
  }
  return Common;
}

bool Product::overwritesTested(const Run &R, const Op &Test) const {
  bool Overwrites = false;
  Old.forEachSegment(R, [&](SegmentId Id) {
    Overwrites |= any_of(Old.Code.ops(Old.Code.Segments[Id]), [&](const Op &O) {
      return writesInputOf(O, Test, Locs.TRI);
    });
  });
  return Overwrites;
}

bool Product::repeatsTest(const Node &N, const Op &Test) const {
  const Segment &S = oldSegment(N);
  if (N.Leaves == Move::Walk || S.Ends != Ending::Branch ||
      S.Test != Test.Function)
    return false;
  const Op &Earlier = testOf(Old.Code, S);
  return !writesInputOf(Earlier, Test, Locs.TRI) &&
         std::equal(Earlier.Operands.begin(), Earlier.Operands.end(),
                    Test.Operands.begin(), Test.Operands.end(),
                    std::mem_fn(&MachineOperand::isIdenticalTo));
}

bool Product::isRepeatedAhead(const Node &N, SegmentId Start) const {
  const std::vector<Segment> &Segments = Old.Code.Segments;
  const Segment &Next = Segments[Segments[Start].Last];
  if (Next.Ends != Ending::Branch || !repeatsTest(N, testOf(Old.Code, Next)))
    return false;
  Run Between{Start, 1};
  for (SegmentId Id = Start; &Segments[Id] != &Next;
       Id = Segments[Id].Targets[0].To)
    if (++Between.NumSegments > MaxLookBack)
      return false;
  return !overwritesTested(Between, testOf(Old.Code, Next));
}

/// Looks back along the first path to \p Id only; checkDecided tries them all.
std::optional<uint8_t> Product::wayDecidedEarlier(NodeId Id) const {
  const Segment &S = oldSegment(Nodes[Id]);
  if (S.Ends != Ending::Branch)
    return std::nullopt;
  const Op &Test = testOf(Old.Code, S);
  for (unsigned Steps = 0; Id != Root && Steps != MaxLookBack; ++Steps) {
    const Edge &E = Edges[Nodes[Id].In.front()];
    if (overwritesTested(E.Old, Test))
      break;
    Id = E.From;
    if (repeatsTest(Nodes[Id], Test))
      return E.Way;
  }
  return std::nullopt;
}

Finding Product::checkDecided(NodeId Id) const {
  const Op &Test = testOf(Old.Code, oldSegment(Nodes[Id]));
  SmallSetVector<NodeId, 8> MustKnow;
  MustKnow.insert(Id);
  for (size_t Next = 0; Next != MustKnow.size(); ++Next)
    for (EdgeId In : Nodes[MustKnow[Next]].In) {
      const Edge &E = Edges[In];
      bool Repeats = repeatsTest(Nodes[E.From], Test);
      if (E.From == Root || overwritesTested(E.Old, Test) ||
          (Repeats && E.Way != Nodes[Id].Way))
        return failureAt(Id, "a branch is gone that not every path decides");
      if (!Repeats)
        MustKnow.insert(E.From);
    }
  return std::nullopt;
}

/// Guesses which of a chain of like branches the new code is at, by the blocks
/// that they lie in and lead to.
bool Product::keepsDecidedBranch(const Node &N) const {
  const std::vector<Segment> &Was = Old.Code.Segments, &Is = New.Code.Segments;
  const Segment &OldEnd = oldSegment(N), &NewEnd = newSegment(N);
  auto Likeness = [&](const Segment &S) {
    unsigned Shared = S.Home->Id == NewEnd.Home->Id;
    for (auto [OldArm, NewArm] : zip(S.Targets, NewEnd.Targets))
      Shared += Was[OldArm.To].Home->Id == Is[NewArm.To].Home->Id;
    return Shared;
  };
  unsigned OfLater = 0;
  const Segment *Later = &OldEnd;
  for (unsigned Steps = 0; Steps != MaxLookBack; ++Steps) {
    Later = &Was[Was[Later->Targets[*N.Decided].To].Last];
    if (Later == &OldEnd || Later->Ends != Ending::Branch ||
        Later->Test != OldEnd.Test)
      break;
    OfLater = std::max(OfLater, Likeness(*Later));
  }
  if (unsigned OfThis = Likeness(OldEnd); OfThis != OfLater)
    return OfThis > OfLater;
  return all_of(zip(OldEnd.Targets, NewEnd.Targets), [&](const auto &Arms) {
    const auto &[OldArm, NewArm] = Arms;
    return Was[OldArm.To].Progress == Is[NewArm.To].Progress;
  });
}

/// Whether the old branch seems gone: its block ends differently now, or the
/// new branch leads to other blocks, or more nearly to another branch's.
bool Product::blocksSayDropped(const Node &N) const {
  const std::vector<Segment> &Was = Old.Code.Segments, &Is = New.Code.Segments;
  const Segment &OldEnd = oldSegment(N), &NewEnd = newSegment(N);
  auto Survives = [&](const Segment &S) {
    return New.Code.Code.find(S.Home->Id) != nullptr;
  };
  auto SharedTargets = [&](const Segment &Branch) {
    return count_if(zip(Branch.Targets, NewEnd.Targets), [&](const auto &Arms) {
      const auto &[OldArm, NewArm] = Arms;
      const Segment *S = &Was[OldArm.To];
      for (unsigned Steps = 0;
           Steps != MaxLookBack && S->Ends == Ending::Goto && !Survives(*S);
           ++Steps)
        S = &Was[S->Targets[0].To];
      return S->Home->Id == Is[NewArm.To].Home->Id;
    });
  };
  if ((Survives(OldEnd) && OldEnd.Home->Id != NewEnd.Home->Id) ||
      SharedTargets(OldEnd) == 0)
    return true;
  const Block *Home = Old.Code.Code.find(NewEnd.Home->Id);
  return Home && SharedTargets(Was[Was[Old.Code.Code.indexOf(*Home)].Last]) >
                     SharedTargets(OldEnd);
}

/// The best guess comes first. Without \p All, the rest may be left out.
SmallVector<Move, 3> Product::likelyMoves(NodeId Id, bool All) const {
  const Node &N = Nodes[Id];
  const Segment &OldEnd = oldSegment(N), &NewEnd = newSegment(N);
  bool Alike = OldEnd.Ends == NewEnd.Ends && OldEnd.Test == NewEnd.Test;
  SmallVector<Move, 3> Moves;
  if (OldEnd.Ends != Ending::Branch) {
    if (Alike)
      Moves.push_back(Move::Both);
    else if (OldEnd.Ends == Ending::Choice && !OldEnd.Targets.empty() &&
             testOf(Old.Code, OldEnd).Does <= Effect::Load)
      Moves.push_back(Move::AnyWay);
    return Moves;
  }

  if (Alike && Guesses.GoesByBlocks && blocksSayDropped(N)) {
    if (wayDecidedEarlier(Id))
      Moves.push_back(Move::Follows);
    Moves.append({Move::AnyWay, Move::Both});
    return Moves;
  }

  bool Same = Alike && N.Lead == 0 &&
              fingerprint(Old.Code, OldEnd, Locs.TRI) ==
                  fingerprint(New.Code, NewEnd, Locs.TRI);
  // If this branch was threaded away, the new code may be at the next like it.
  if (Same && N.Decided)
    Same = keepsDecidedBranch(N);
  if (Same)
    Moves.push_back(Move::Both);
  if (Same && !All)
    return Moves;
  if (wayDecidedEarlier(Id))
    Moves.push_back(Move::Follows);
  if (!Alike || commonFuture(Old.Code, OldEnd))
    Moves.push_back(Move::AnyWay);
  if (Alike && !Same) {
    auto LeadsToIt = [&](const Target &Arm) {
      const Segment &Next = Old.Code.Segments[Old.Code.Segments[Arm.To].Last];
      return Next.Ends == Ending::Branch &&
             fingerprint(Old.Code, Next, Locs.TRI) ==
                 fingerprint(New.Code, NewEnd, Locs.TRI);
    };
    // A branch that looks as needless as the old one is probably the old one,
    // unless it is the very image of the next.
    bool Kept =
        !Moves.empty() && Moves.front() == Move::AnyWay && N.Lead == 0 &&
        commonFuture(Old.Code, OldEnd) == commonFuture(New.Code, NewEnd) &&
        !all_of(OldEnd.Targets, LeadsToIt);
    Moves.insert(Kept ? Moves.begin() : Moves.end(), Move::Both);
  }
  return Moves;
}

std::optional<uint64_t> Product::nextToSecondGuess(NodeId Failed) const {
  SmallSetVector<NodeId, 32> Near;
  Near.insert(Failed);
  for (size_t Next = 0; Next != Near.size() && Next != MaxNodesNearFailure;
       ++Next) {
    NodeId Id = Near[Next];
    const Node &N = Nodes[Id];
    uint64_t Key = N.key();
    if (N.Leaves != Move::Walk &&
        Guesses.Skipped.lookup(Key) + 1 < likelyMoves(Id, /*All=*/true).size())
      return Key;
    for (EdgeId In : N.In)
      Near.insert(Edges[In].From);
    for (EdgeId Out : N.Out)
      Near.insert(Edges[Out].To);
  }
  return std::nullopt;
}

} // namespace refold::check
