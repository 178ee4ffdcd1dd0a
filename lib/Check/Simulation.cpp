// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Wherever the old code begins a segment and neither version is ahead, the path
// is cut: all that is kept is a Relation between the two sets of registers. A
// cut point is followed again only if another path weakens its relation, so
// loops end by induction and the work stays near-linear.

#include "Check/Simulation.h"
#include "Check/Relation.h"
#include <queue>

using namespace llvm;

namespace refold::check {

namespace {

constexpr unsigned MaxGuesses = 8;

/// The next step. At a block's first, its live-ins have yet to be applied.
struct Position {
  SegmentId Segment;
  unsigned Next;
};

/// The outcome of a version's last branch, which decides one that repeats it.
struct KnownOutcome {
  /// Null if there is none, or its inputs have changed.
  const Op *Test = nullptr;
  uint8_t Way = 0;
};

struct CutPoint {
  Position At[2];
  KnownOutcome Known[2];
  Relation Holds;
  Finding Doubt;
  bool IsQueued = false;
};

struct Path {
  PairedState State;
  Position At[2] = {};
  bool Entered[2] = {};
  KnownOutcome Known[2] = {};
  Values Tested[2] = {};
  /// The first oddity that was let pass, and the likely cause of any failure.
  Finding Doubt = {};
  /// Since the versions were last level.
  unsigned Guesses = 0, Branches = 0;
  /// The cut point at which it began, while the new code is still there.
  std::optional<unsigned> WaitingSince = {};
};

class Simulation {
public:
  Simulation(const Program &OldCode, const Program &NewCode,
             ValueContext &Context, InstrPairing &Pairs,
             AttributeRefinement &Attributes, const Witness *Claims,
             Location FirstTemporary);

  Finding run();

private:
  const Segment &segment(const Path &P, Side S) const {
    return Code[S]->Segments[P.At[S].Segment];
  }
  Position startOf(Side S, SegmentId Id) const {
    return {Id, Code[S]->Segments[Id].Begin};
  }
  const Op *nextStep(const Path &P, Side S) const;
  const Op *decision(const Path &P, Side S) const;
  void moveTo(Path &P, Side S, SegmentId Id) const;
  void enter(Path &P, Side S) const;
  void skipEmptyGotos(Path &P);
  void runSunkTransfers(Path &P);

  void reach(CutPoint Arrival, std::optional<unsigned> WaitingSince);
  bool tryCut(Path &P, std::optional<Relation> &Holds);
  bool mayBeRetested(Side S, SegmentId From, const Op &Test) const;
  bool leadsToErasedBranch(SegmentId From) const;
  bool stillHolds(const Path &P, Side S);
  bool isDecided(Path &P, Side S);
  Finding resume(Path &P, unsigned Id);
  Finding follow(Path &P);
  void fork(Path &P, std::optional<Relation> &Holds);
  void branchAlone(Path &P);
  Finding finishSegments(Path &P);
  Finding branchTogether(Path &P);
  Finding checkNoLoopIsGone() const;
  VerifyFailure failureAt(const Path &P, StringRef Reason) const;

  const Program *Code[2];
  ValueContext &Context;
  InstrPairing &Pairs;
  AttributeRefinement &Attributes;
  const Witness *Claims;
  Location FirstTemporary;
  /// Otherwise the two versions have the same blocks, and leave them together.
  bool SkipsGotos = Context.At != Stage::TwoAddress;
  SmallVector<Location, 0> Renamed;

  std::vector<CutPoint> Cuts;
  DenseMap<uint64_t, unsigned> CutIndex;
  /// First in, first out, so that most joins are met before they are followed.
  std::queue<unsigned> Queue;
  /// Paths that left a branch with one version ahead.
  std::vector<Path> Forks;
  /// Between cut points: where the old code went on and the new code did not.
  std::vector<std::pair<unsigned, unsigned>> Waits;
  Values Scratch;
  int64_t Budget = 1 << 16;
};

} // namespace

Simulation::Simulation(const Program &OldCode, const Program &NewCode,
                       ValueContext &Context, InstrPairing &Pairs,
                       AttributeRefinement &Attributes, const Witness *Claims,
                       Location FirstTemporary)
    : Code{&OldCode, &NewCode}, Context(Context), Pairs(Pairs),
      Attributes(Attributes), Claims(Claims), FirstTemporary(FirstTemporary) {
  constexpr int64_t VisitsOfEach = 128;
  for (const Program *Version : Code)
    for (const Segment &S : Version->Segments)
      Budget += VisitsOfEach * int64_t(1 + S.End - S.Begin + S.Targets.size());
  Cuts.reserve(OldCode.Segments.size() + 8);
  CutIndex.reserve(Cuts.capacity());
  if (!Claims)
    return;
  for (Register Reg : Claims->newNames())
    if (Reg.isVirtual())
      Renamed.push_back(Context.Locs.ofVirtual(Reg));
    else
      append_range(Renamed, Context.Locs.unitsOf(Reg));
  sort(Renamed);
}

/// Null at the segment's end, and at the step that decides where it leads.
const Op *Simulation::nextStep(const Path &P, Side S) const {
  unsigned Next = P.At[S].Next;
  return Next == segment(P, S).End || Code[S]->Ops[Next].Decides
             ? nullptr
             : &Code[S]->Ops[Next];
}

const Op *Simulation::decision(const Path &P, Side S) const {
  unsigned Next = P.At[S].Next;
  return Next != segment(P, S).End && Code[S]->Ops[Next].Decides
             ? &Code[S]->Ops[Next]
             : nullptr;
}

void Simulation::moveTo(Path &P, Side S, SegmentId Id) const {
  P.At[S] = startOf(S, Id);
  P.Entered[S] = false;
  if (S == New)
    P.WaitingSince.reset();
}

void Simulation::enter(Path &P, Side S) const {
  const Segment &Here = segment(P, S);
  if (!std::exchange(P.Entered[S], true) && P.At[S].Next == Here.Begin &&
      Code[S]->startsBlock(P.At[S].Segment))
    P.State.Registers[S].enter(*Here.Home);
}

/// Gives the new code's position one name, however it was reached.
void Simulation::skipEmptyGotos(Path &P) {
  while (SkipsGotos && segment(P, New).Ends == Ending::Goto &&
         !nextStep(P, New)) {
    --Budget;
    enter(P, New);
    moveTo(P, New, segment(P, New).Targets[0].To);
  }
}

/// Transfers are not paired, so the new code may be level and yet have one to
/// come. A cut would forget that the old code has undefined that register.
void Simulation::runSunkTransfers(Path &P) {
  while (const Op *Is = SkipsGotos ? nextStep(P, New) : nullptr) {
    const Op *Was = nextStep(P, Old);
    if (!Is->isTransfer() ||
        (Was && Was->Source && Is->Source && Was->Source->Id == Is->Source->Id))
      return;
    --Budget;
    enter(P, New);
    P.State.Registers[New].transfer(*Is);
    ++P.At[New].Next;
    skipEmptyGotos(P);
  }
}

static bool namesSameRegisters(const Op &A, const Op &B) {
  return std::equal(A.Operands.begin(), A.Operands.end(), B.Operands.begin(),
                    B.Operands.end(),
                    std::mem_fn(&MachineOperand::isIdenticalTo));
}

void Simulation::reach(CutPoint Arrival, std::optional<unsigned> WaitingSince) {
  const Segment &Start = Code[Old]->Segments[Arrival.At[Old].Segment];
  if (!Arrival.Holds.isIdentity() && Context.TrustsLiveness &&
      Code[Old]->startsBlock(Arrival.At[Old].Segment)) {
    BitVector Live;
    Context.Locs.markLiveIns(*Start.Home, Live);
    Arrival.Holds.restrictTo(Live);
  }
  Budget -= int64_t(1 + Arrival.Holds.size() / 8);
  uint64_t Key = mix(mix(Arrival.At[Old].Segment + 1, Arrival.At[New].Segment),
                     Arrival.At[New].Next);
  for (Side S : {Old, New})
    if (const Op *Test = Arrival.Known[S].Test) {
      Key = mix(Key + S, Test->Function + Arrival.Known[S].Way);
      for (const MachineOperand &MO : Test->Operands)
        Key = mix(Key, MO.getReg().id());
    }
  // The shift keeps clear of DenseMap's reserved keys.
  auto [Found, IsNew] = CutIndex.try_emplace(Key >> 1, Cuts.size());
  unsigned Id = Found->second;
  if (WaitingSince &&
      Code[New]->Segments[Arrival.At[New].Segment].Ends != Ending::Spin)
    Waits.emplace_back(*WaitingSince, Id);
  if (IsNew)
    Cuts.push_back(std::move(Arrival));
  else if (!Cuts[Id].Holds.meet(Arrival.Holds))
    return;
  else if (!Cuts[Id].Doubt)
    Cuts[Id].Doubt = Arrival.Doubt;
  if (!std::exchange(Cuts[Id].IsQueued, true))
    Queue.push(Id);
}

bool Simulation::leadsToErasedBranch(SegmentId From) const {
  const Segment &End = Code[Old]->Segments[Code[Old]->Segments[From].Last];
  return End.Ends == Ending::Branch && Claims && Claims->isErased(End.Home->Id);
}

bool Simulation::stillHolds(const Path &P, Side S) {
  if (P.Known[S].Test)
    P.State.Registers[S].readInputs(*P.Known[S].Test, Scratch);
  return P.Known[S].Test && Scratch == P.Tested[S];
}

/// Outcomes keep paths apart, so one is carried on only if it may be of use.
bool Simulation::mayBeRetested(Side S, SegmentId From, const Op &Test) const {
  const Segment &End = Code[S]->Segments[Code[S]->Segments[From].Last];
  if (End.Ends != Ending::Branch)
    return false;
  ArrayRef<Op> Steps = Code[S]->ops(End);
  if (End.Test != Test.Function || !namesSameRegisters(Steps.back(), Test))
    return false;
  constexpr unsigned Window = 16;
  for (const Op &Step : reverse(Steps.drop_back().take_back(Window)))
    for (const MachineOperand &Def : Step.Operands)
      if (Def.isReg() && Def.isDef() && Step.Kind != OpKind::Exit &&
          any_of(Test.Operands, [&](const MachineOperand &Use) {
            return Use.isUse() && Use.getReg() == Def.getReg();
          }))
        return false;
  return true;
}

/// The old code has just come to a segment. \p Holds is found once for all the
/// ways out of a branch.
bool Simulation::tryCut(Path &P, std::optional<Relation> &Holds) {
  if (!P.State.isLevel())
    return false;
  CutPoint Arrival{{P.At[Old], P.At[New]}, {}, {}, P.Doubt};
  if (any_of(std::array{Old, New}, [&](Side S) {
        return P.Known[S].Test &&
               (mayBeRetested(S, P.At[S].Segment, *P.Known[S].Test) ||
                (S == Old && leadsToErasedBranch(P.At[S].Segment)));
      }))
    for (Side S : {Old, New})
      if (stillHolds(P, S))
        Arrival.Known[S] = P.Known[S];
  if (!Holds) {
    // Of stock's passes only the lowering of statepoints renames.
    if (!Claims)
      Renamed = to_vector<0>(make_first_range(P.State.Registers[New].Virtual));
    Holds.emplace(P.State, Renamed, FirstTemporary);
  }
  Arrival.Holds = *Holds;
  reach(std::move(Arrival), P.WaitingSince);
  return true;
}

/// Takes version \p S along its branch, if that repeats the last test.
bool Simulation::isDecided(Path &P, Side S) {
  const Op *Test = decision(P, S), *Earlier = P.Known[S].Test;
  if (!Test || !Earlier || segment(P, S).Ends != Ending::Branch ||
      Test->Function != Earlier->Function ||
      !namesSameRegisters(*Test, *Earlier))
    return false;
  if (!stillHolds(P, S))
    return false;
  P.State.Registers[S].compute(*Test, Context.newResult());
  moveTo(P, S, segment(P, S).Targets[P.Known[S].Way].To);
  return true;
}

/// Sets \p P to a cut point. Like instructions keep like registers alike, so
/// where nothing differs they need not be run.
Finding Simulation::resume(Path &P, unsigned Id) {
  CutPoint &From = Cuts[Id];
  From.IsQueued = false;
  From.Holds.assume(P.State);
  P.Doubt = From.Doubt;
  P.Guesses = P.Branches = 0;
  P.WaitingSince = Id;
  for (Side S : {Old, New}) {
    P.At[S] = From.At[S];
    P.Known[S] = From.Known[S];
    P.Entered[S] = false;
    if (P.Known[S].Test)
      P.State.Registers[S].readInputs(*P.Known[S].Test, P.Tested[S]);
  }
  if (!From.Holds.isIdentity() || P.Known[Old].Test || P.Known[New].Test)
    return std::nullopt;
  if (Code[New]->startsBlock(P.At[New].Segment) &&
      P.At[New].Next == segment(P, New).Begin &&
      !(Code[Old]->startsBlock(P.At[Old].Segment) &&
        segment(P, Old).Home->hasLiveInsOf(*segment(P, New).Home)))
    return std::nullopt;
  P.Entered[Old] = P.Entered[New] = true;
  for (;; ++P.At[Old].Next, ++P.At[New].Next, P.WaitingSince.reset()) {
    const Op *Was = nextStep(P, Old), *Is = nextStep(P, New);
    if (!Was || !Is || !Was->Source || !Is->Source ||
        Was->Source->Id != Is->Source->Id || !(*Was->Source == *Is->Source))
      return std::nullopt;
    --Budget;
    if (StringRef Problem = Attributes.compareContexts(*Was, *Is);
        !Problem.empty())
      return VerifyFailure{Problem, Was->Source, Is->Source};
  }
}

/// \p P has just left a branch. It is left as it is, for the other ways out.
void Simulation::fork(Path &P, std::optional<Relation> &Holds) {
  if (tryCut(P, Holds))
    return;
  Budget -=
      int64_t(P.State.Unpaired[Old].size() + P.State.Unpaired[New].size());
  Forks.push_back(P);
}

/// The old branch is gone, so that each of its ways must match the new code.
void Simulation::branchAlone(Path &P) {
  const Segment &Here = segment(P, Old);
  const Op &Test = *decision(P, Old);
  // Its outcome may be why the next one is gone too. It tells of the new code
  // as well, where that has the same inputs.
  SmallVector<Side, 2> Remembering;
  if (Here.Ends == Ending::Branch &&
      (!stillHolds(P, Old) || any_of(Here.Targets, [&](const Target &To) {
        return mayBeRetested(Old, To.To, Test);
      }))) {
    Remembering.push_back(Old);
    P.State.Registers[Old].readInputs(Test, P.Tested[Old]);
    P.State.Registers[New].readInputs(Test, Scratch);
    if (Scratch == P.Tested[Old]) {
      Remembering.push_back(New);
      P.Tested[New] = Scratch;
    }
  }
  P.State.Registers[Old].compute(Test, Context.newResult());
  std::optional<Relation> Holds;
  for (const Target &To : Here.Targets) {
    moveTo(P, Old, To.To);
    for (Side S : Remembering)
      P.Known[S] = {&Test, uint8_t(To.Key)};
    fork(P, Holds);
  }
}

VerifyFailure Simulation::failureAt(const Path &P, StringRef Reason) const {
  auto LastOf = [&](Side S) {
    ArrayRef<Instr> Body = Code[S]->Code.instrs(*segment(P, S).Home);
    if (const Op *Last = decision(P, S))
      return Last->Source;
    return Body.empty() ? nullptr : &Body.back();
  };
  return {Reason, LastOf(Old), LastOf(New)};
}

/// Both versions have come to the ends of their segments.
Finding Simulation::finishSegments(Path &P) {
  const Segment &Was = segment(P, Old), &Is = segment(P, New);
  const Op *Tests[] = {decision(P, Old), decision(P, New)};
  Finding Problem;
  if (Was.Ends != Is.Ends || Was.Test != Is.Test || !Tests[Old] != !Tests[New])
    Problem = failureAt(P, "control flow differs");
  else if (Tests[Old])
    Problem = Pairs.compareDecisions(P.State, *Tests[Old], *Tests[New]);
  if (Problem) {
    if (!P.State.Unpaired[Old].empty())
      Problem = Pairs.explain(P.State);
    if (!SkipsGotos || Was.Targets.empty() || !Tests[Old] ||
        Tests[Old]->Does > Effect::Load)
      return Problem;
    // The only guess: that the old branch made no difference. Each doubles the
    // paths until the versions are level again.
    bool GivesUp = ++P.Guesses > MaxGuesses;
    Problem->Undecided = !Claims && (GivesUp || Was.Test == Is.Test);
    if (Problem->Undecided || (Claims && !P.Doubt))
      P.Doubt = Problem;
    if (GivesUp)
      return Problem;
    branchAlone(P);
    return std::nullopt;
  }
  if (Finding Missing = Pairs.dropUnpairedOld(P.State, P.Doubt))
    return Missing;
  for (Side S : {Old, New}) {
    P.Known[S].Test = Was.Ends == Ending::Branch ? Tests[S] : nullptr;
    if (P.Known[S].Test)
      P.State.Registers[S].readInputs(*Tests[S], P.Tested[S]);
  }
  if (Tests[Old])
    Problem = Pairs.runDecisions(P.State, *Tests[Old], *Tests[New]);
  if (Problem)
    return Problem;
  if (Was.Ends == Ending::Spin || Was.Targets.empty()) {
    Pairs.dropSpeculated(P.State, /*AtEnd=*/true);
    return Pairs.explain(P.State);
  }
  // What is hoisted does not go round a loop.
  if (!P.State.isLevel() && ++P.Branches > Code[Old]->Segments.size())
    return Pairs.explain(P.State);
  if (P.Doubt && P.State.isLevel() && Was.Home->Id == Is.Home->Id &&
      Relation(P.State, {}, FirstTemporary).isIdentity())
    P.Doubt.reset();

  return branchTogether(P);
}

Finding Simulation::branchTogether(Path &P) {
  const Segment &Was = segment(P, Old), &Is = segment(P, New);
  VerifyFailure Lost = failureAt(P, "a destination is lost");
  Lost.Undecided = !Claims;
  std::optional<Relation> Holds;
  SmallDenseSet<std::pair<SegmentId, SegmentId>, 4> Listed;
  for (const Target &To : Was.Targets) {
    const Target *Match = partition_point(
        Is.Targets, [&](const Target &T) { return T.Key < To.Key; });
    if (Match == Is.Targets.end() || Match->Key != To.Key) {
      // The jump only might have used this table, and evidently did not.
      if (To.isTableEntry() && !Code[New]->UsedTables[To.table()])
        continue;
      return Lost;
    }
    if (To.isTableEntry() && !Listed.insert({To.To, Match->To}).second)
      continue;
    moveTo(P, Old, To.To);
    moveTo(P, New, Match->To);
    P.Known[Old].Way = P.Known[New].Way = To.Key == 1;
    fork(P, Holds);
  }
  return std::nullopt;
}

/// Runs \p P until it is cut, forks or ends.
Finding Simulation::follow(Path &P) {
  // A fork is at the start of an old segment, and may be level once there.
  for (bool Arrived = !P.State.isLevel(); --Budget > 0;) {
    skipEmptyGotos(P);
    if (std::exchange(Arrived, false)) {
      if (!P.State.Unpaired[New].empty()) {
        enter(P, New);
        Budget -= int64_t(P.State.Unpaired[New].size());
        Pairs.dropSpeculated(P.State, /*AtEnd=*/false);
      }
      if (P.State.isLevel())
        runSunkTransfers(P);
      if (std::optional<Relation> Holds; tryCut(P, Holds))
        return std::nullopt;
    }
    enter(P, Old);
    enter(P, New);
    const Op *Next[] = {nextStep(P, Old), nextStep(P, New)};
    if (Side S = Next[Old] && Next[Old]->isTransfer() ? Old : New;
        Next[S] && Next[S]->isTransfer()) {
      P.State.Registers[S].transfer(*Next[S]);
      ++P.At[S].Next;
      continue;
    }
    bool NewIsDecided = !Next[New] && isDecided(P, New);
    if (!Next[Old] && SkipsGotos) {
      const Segment &Here = segment(P, Old);
      if (Here.Ends == Ending::Goto)
        moveTo(P, Old, Here.Targets[0].To);
      Arrived = Here.Ends == Ending::Goto || isDecided(P, Old);
      if (Arrived)
        continue;
      if (leadsToErasedBranch(P.At[Old].Segment)) {
        branchAlone(P);
        return std::nullopt;
      }
    }
    if (NewIsDecided)
      continue;
    if (!Next[Old] && !Next[New])
      return finishSegments(P);
    bool WasLevel = P.State.isLevel();
    if (Finding Problem = Pairs.advance(P.State, Next))
      return Problem;
    for (Side S : {Old, New})
      P.At[S].Next += Next[S] != nullptr;
    if (Next[New])
      P.WaitingSince.reset();
    if (!WasLevel && P.State.isLevel()) {
      P.Branches = 0;
      // The new code has caught up with the old, at the start of a segment.
      Arrived = SkipsGotos && P.At[Old].Next == segment(P, Old).Begin;
    }
  }
  return std::nullopt;
}

/// Takes away each cut point that no wait leads to; a cycle would remain.
Finding Simulation::checkNoLoopIsGone() const {
  if (Waits.empty())
    return std::nullopt;
  std::vector<unsigned> WaysIn(Cuts.size()), Free;
  std::vector<SmallVector<unsigned, 1>> WaysOut(Cuts.size());
  for (auto [From, To] : Waits) {
    WaysOut[From].push_back(To);
    ++WaysIn[To];
  }
  for (auto [Id, Count] : enumerate(WaysIn))
    if (!Count)
      Free.push_back(Id);
  for (size_t Next = 0; Next != Free.size(); ++Next)
    for (unsigned To : WaysOut[Free[Next]])
      if (--WaysIn[To] == 0)
        Free.push_back(To);
  if (Free.size() == Cuts.size())
    return std::nullopt;
  return VerifyFailure{"a loop is gone"};
}

Finding Simulation::run() {
  const FunctionSnapshot &Was = Code[Old]->Code, &Is = Code[New]->Code;
  auto Begin = [&](SegmentId OldStart, SegmentId NewStart) {
    reach({{startOf(Old, OldStart), startOf(New, NewStart)}, {}, {}, {}}, {});
  };
  Begin(0, 0);
  for (const Block &B : Was.Blocks) {
    if (!B.Escapes)
      continue;
    const Block *Same = Is.find(B.Id);
    if (!Same)
      return VerifyFailure{"a block whose address is taken is gone"};
    Begin(Was.indexOf(B), Is.indexOf(*Same));
  }
  Path P{PairedState(Context)};
  while (!Queue.empty() || !Forks.empty()) {
    Finding Problem;
    if (Forks.empty()) {
      Problem = resume(P, Queue.front());
      Queue.pop();
    } else {
      P = std::move(Forks.back());
      Forks.pop_back();
    }
    if (!Problem)
      Problem = follow(P);
    if (Problem)
      return P.Doubt ? P.Doubt : Problem;
    if (Budget <= 0)
      return undecided("the two versions do not come level often enough");
  }
  Finding Problem = checkNoLoopIsGone();
  return Problem ? Problem : Attributes.checkAddedJumps();
}

Finding simulate(const FunctionSnapshot &Before, const FunctionSnapshot &After,
                 unsigned NumShared, const Witness *Claims,
                 const MachineFunction &MF, Stage At,
                 ScratchFunction &ScratchMF) {
  auto KeyOf = [&](BlockId Id) -> uint64_t {
    const Block *Known = Before.find(Claims ? Claims->replacementOf(Id) : Id);
    return Known ? Before.indexOf(*Known) : Before.Blocks.size();
  };
  Locations Locs(MF, Before, After);
  Program OldCode(Before, Locs, MF, At, KeyOf);
  Program NewCode(After, Locs, MF, At, KeyOf);
  ValueContext Context(Locs, Before.TracksLiveness && After.TracksLiveness, At);
  AttributeRefinement Attributes(Before, After, MF, At, /*Strict=*/Claims,
                                 NumShared);
  InstrPairing Pairs(OldCode, NewCode, Context, Claims, Attributes, MF,
                     ScratchMF);
  return Simulation(OldCode, NewCode, Context, Pairs, Attributes, Claims,
                    Locs.numPhysical() + NumShared)
      .run();
}

} // namespace refold::check
