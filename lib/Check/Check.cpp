// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Proves that a pass kept a function's meaning.
//
// A FunctionSnapshot is a copy of the code, and a Program is that as a graph of
// steps, each an unknown function of its inputs. The Simulation runs the old
// and the new program side by side. The witness says which steps belong
// together, and InstrPairing shows that those have equal inputs, and an order
// that makes no difference.
//
// Nothing here may use lib/Machine, lib/Target or any pass: a mistake that both
// shared would go unseen.

#include "Check/Check.h"
#include "Check/Form.h"
#include "Check/Replay.h"
#include "Check/Report.h"
#include "Check/Simulation.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace refold::check {

/// Two-address lowering leaves branches alone, so they need no understanding.
static bool changesBranches(Stage At) { return At != Stage::TwoAddress; }

Snapshot::Snapshot(MachineFunction &MF, Stage At, StringRef PassName)
    : At(At), PassName(PassName),
      Before(std::make_unique<FunctionSnapshot>(MF, changesBranches(At),
                                                /*Borrows=*/false)) {}

Snapshot::~Snapshot() = default;

void Snapshot::verify(MachineFunction &MF, const Witness *Claims) {
  FunctionSnapshot After(MF, changesBranches(At), /*Borrows=*/true);
  if (*Before == After)
    return tally(Verdict::Unchanged);

  ScratchFunction ScratchMF(MF);
  std::optional<FunctionSnapshot> Replayed;
  if (At == Stage::TwoAddress)
    Replayed =
        replayTargetHooks(*Before, After, Claims, ScratchMF, MF.getSubtarget());
  const FunctionSnapshot &Old = Replayed ? *Replayed : *Before;
  Finding Problem =
      simulate(Old, After, Before->NumVirtualRegs, Claims, MF, At, ScratchMF);
  if (!Problem && Claims && changesBranches(At))
    Problem = checkForm(Old, After, MF);
#ifndef NDEBUG
  // A matter of form, which guards the operand library in the test build.
  Problem = Problem ? Problem : checkUseLists(MF);
#endif
  if (!Problem)
    return tally(Verdict::Proved);

  // Its analyzeBranch reverses branches, yet it has no reverseBranchCondition.
  if (changesBranches(At) &&
      MF.getTarget().getTargetTriple().getArch() == Triple::m68k)
    Problem = undecided("the target does not say which tests are opposites");
  if (Problem->Undecided) {
    tally(Verdict::Undecided);
    return warnUndecided(MF, PassName, *Problem);
  }
  tally(Verdict::Failed);
  reportFailure(MF, At, PassName, *Before, describe(MF, *Problem, Old, After));
}

} // namespace refold::check
