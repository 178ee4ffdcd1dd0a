// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Proves that a pass kept a function's meaning, with no help from the pass.
//
// An FunctionSnapshot is a copy of the code. A Program is an image as a graph
// of steps, each an unknown function of its inputs; memory is one more input.
// The Product guesses which paths of the two programs belong together, and an
// Executor for each turns them into Terms. The Prover shows that along every
// such pair the same branches are taken and the same effects happen on the same
// values.
//
// Nothing here may use lib/Machine or any pass: a mistake that both shared
// would go unseen.

#include "Check/Check.h"
#include "Check/Prover.h"
#include "Check/Replay.h"
#include "Check/Report.h"
#include "Check/ScratchFunction.h"
#include "Check/Speculation.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace refold::check {
namespace {

constexpr unsigned MaxSecondGuesses = 24;
constexpr unsigned MaxEventGuesses = 16;

class Comparison {
public:
  Comparison(const FunctionSnapshot &OldCode, const FunctionSnapshot &NewCode,
             MachineFunction &MF, Stage At, ScratchFunction &ScratchMF)
      : Locs(MF, OldCode, NewCode), Old(OldCode, OldCode, Locs, MF),
        New(NewCode, OldCode, Locs, MF), Attributes(OldCode, NewCode, MF, At),
        Accesses(MF, ScratchMF) {}

  Finding run();

private:
  Finding guess(bool GoesByBlocks);
  Finding prove(Product &Paths);
  Finding proveValues(const Product &Paths);

  Locations Locs;
  Program Old, New;
  AttributeRefinement Attributes;
  Disjointness Accesses;
};

} // namespace

Finding Comparison::proveValues(const Product &Paths) {
  EventGuesses Guesses;
  if (Locs.size() != Locs.numPhysical() &&
      !Prover(Paths, Attributes, Accesses, Guesses, /*Shortcut=*/true).run())
    return std::nullopt;
  Finding First;
  for (unsigned Attempt = 0; Attempt <= MaxEventGuesses; ++Attempt) {
    Prover Proof(Paths, Attributes, Accesses, Guesses, /*Shortcut=*/false);
    Finding Problem = Proof.run();
    if (!Problem)
      return std::nullopt;
    First = First ? First : Problem;
    if (!Guesses.revise(Proof.FailedTrail))
      break;
  }
  return First;
}

Finding Comparison::prove(Product &Paths) {
  if (Finding Problem = Paths.build())
    return Problem;
  Finding Problem = proveValues(Paths);
  return Problem ? Problem : checkNothingIsSpeculated(Paths);
}

/// Reports what is wrong with the first guess, unless another guess works.
Finding Comparison::guess(bool GoesByBlocks) {
  bool TrustLiveness = Old.Code.TracksLiveness && New.Code.TracksLiveness;
  bool MayRaise = any_of(Old.Ops, [](const Op &O) { return O.MayRaise; });
  SecondGuesses Guesses;
  Guesses.GoesByBlocks = GoesByBlocks;
  Finding First;
  for (unsigned Attempt = 0; Attempt <= MaxSecondGuesses; ++Attempt) {
    Executor OldSide(Old, Locs, TrustLiveness, MayRaise);
    Executor NewSide(New, Locs, TrustLiveness, MayRaise);
    Product Paths(OldSide, NewSide, Locs, Guesses);
    Finding Problem = prove(Paths);
    if (!Problem)
      return std::nullopt;
    if (!First)
      First = Paths.DropsLastBranchOfLoop
                  ? undecided("an endless loop has lost all its branches")
                  : *Problem;
    std::optional<uint64_t> Doubtful = Paths.nextToSecondGuess(Problem->Where);
    if (!Doubtful || Problem->Undecided)
      break;
    ++Guesses.Skipped[*Doubtful];
  }
  return First;
}

Finding Comparison::run() {
  Finding First = guess(/*GoesByBlocks=*/false);
  return First && guess(/*GoesByBlocks=*/true) ? First : std::nullopt;
}

/// Two-address lowering leaves branches alone, so they need no understanding.
static bool changesBranches(Stage At) { return At != Stage::TwoAddress; }

/// M68k's analyzeBranch reverses branches, yet it has no
/// reverseBranchCondition.
static bool hidesReversals(const MachineFunction &MF, Stage At) {
  return (At == Stage::BranchFolding || At == Stage::BlockPlacement) &&
         MF.getTarget().getTargetTriple().getArch() == Triple::m68k;
}

Snapshot::Snapshot(MachineFunction &MF, Stage At, StringRef PassName)
    : At(At), PassName(PassName),
      Before(std::make_unique<FunctionSnapshot>(MF, changesBranches(At))) {}

Snapshot::~Snapshot() = default;

void Snapshot::verify(MachineFunction &MF) {
  FunctionSnapshot After(MF, changesBranches(At));
  if (*Before == After)
    return tally(Verdict::Unchanged);

  ScratchFunction ScratchMF(MF);
  std::optional<FunctionSnapshot> Replayed;
  if (At == Stage::TwoAddress)
    Replayed = replayTargetHooks(*Before, After, ScratchMF, MF.getSubtarget());
  const FunctionSnapshot &Old = Replayed ? *Replayed : *Before;
  Finding Problem = checkUseLists(MF);
  if (!Problem)
    Problem = Comparison(Old, After, MF, At, ScratchMF).run();
  if (!Problem)
    return tally(Verdict::Proved);
  if (hidesReversals(MF, At))
    Problem = undecided("the target does not say which tests are opposites");
  if (Problem->Undecided) {
    tally(Verdict::Undecided);
    return warnUndecided(MF, PassName, *Problem);
  }
  tally(Verdict::Failed);
  reportFailure(MF, At, PassName, *Before, describe(MF, *Problem, Old, After));
}

} // namespace refold::check
