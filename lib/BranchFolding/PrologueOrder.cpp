// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Keeps a shrink-wrapped prologue ahead of the blocks that run in its frame.
//
//   a: jcc p                      a: jcc p
//      ret                           ret
//   b: call f; ...        =>      p: prologue; jcc b; ...
//   p: prologue; jcc b; ...       b: call f; ...
//
// Unwind directives apply from their address on, and few targets repair the
// blocks above a prologue.

#include "BranchFolding/Folder.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace refold {

/// Goes by instructions, since the directives may be there only under -g.
static bool setsUpFrame(const Folder &F, const Block &B) {
  return any_of(B, [&](const MachineInstr &MI) {
    return !dependsOnDebugInfo(MI) && !MI.isTerminator() &&
           (MI.getFlag(MachineInstr::FrameSetup) ||
            F.Moves.writesStackPointer(MI));
  });
}

/// The prologue's block. Sets \p Outside for the blocks reached without it.
static Block *findPrologue(const Folder &F, BitVector &Outside) {
  Block *Prologue = nullptr;
  SmallVector<Block *, 16> Pending{&F.MF.front()};
  while (!Pending.empty()) {
    Block *B = Pending.pop_back_val();
    if (B == Prologue || Outside.test(B->getNumber()))
      continue;
    if (!Prologue && setsUpFrame(F, *B)) {
      Prologue = B;
      continue;
    }
    Outside.set(B->getNumber());
    append_range(Pending, B->successors());
  }
  return Prologue;
}

static Block &startOfRun(const Folder &F, Block *B) {
  while (Block *Before = F.Graph.fallingInto(*B))
    B = Before;
  return *B;
}

void keepPrologueFirst(Folder &F) {
  const Triple &Target = F.MF.getTarget().getTargetTriple();
  // A later pass gives each x86 block the directives that it needs.
  if (!F.MF.getFrameInfo().getStackSize() ||
      (Target.isX86() && !Target.isOSDarwin()))
    return;
  BitVector Outside(F.MF.getNumBlockIDs());
  Block *Prologue = findPrologue(F, Outside);
  if (!Prologue)
    return;
  Block &First = *find_if(
      F.MF, [&](const Block &B) { return !Outside.test(B.getNumber()); });
  Block &Early = startOfRun(F, &First), &Late = startOfRun(F, Prologue);
  if (&Early == &Late)
    return;
  Block *Last = Prologue;
  while (F.Graph[*Last].Out.leadsTo(F.Graph.next(*Last)))
    Last = Last->getNextNode();
  F.MF.splice(Early.getIterator(), Late.getIterator(),
              std::next(Last->getIterator()));
}

} // namespace refold
