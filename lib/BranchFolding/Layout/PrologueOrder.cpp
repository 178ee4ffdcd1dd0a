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

#include "BranchFolding/FoldingContext.h"
#include "BranchFolding/Layout/BlockChains.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace refold {

/// Goes by instructions, since the directives may be there only under -g.
static bool setsUpFrame(const FoldingContext &F, const MachineBasicBlock &B) {
  return any_of(B, [&](const MachineInstr &MI) {
    return !dependsOnDebugInfo(MI) && !MI.isTerminator() &&
           (MI.getFlag(MachineInstr::FrameSetup) ||
            F.Motion.writesStackPointer(MI));
  });
}

/// The prologue's block. Sets \p Outside for the blocks reached without it.
static MachineBasicBlock *findPrologue(const FoldingContext &F,
                                       BitVector &Outside) {
  MachineBasicBlock *Prologue = nullptr;
  SmallVector<MachineBasicBlock *, 16> Pending{&F.MF.front()};
  while (!Pending.empty()) {
    MachineBasicBlock *B = Pending.pop_back_val();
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

MachineBasicBlock *keepPrologueFirst(FoldingContext &F) {
  const Triple &Target = F.MF.getTarget().getTargetTriple();
  // A later pass gives each x86 block the directives that it needs.
  if (!F.MF.getFrameInfo().getStackSize() ||
      (Target.isX86() && !Target.isOSDarwin()))
    return nullptr;
  BitVector Outside(F.MF.getNumBlockIDs());
  MachineBasicBlock *Prologue = findPrologue(F, Outside);
  if (!Prologue)
    return nullptr;
  MachineBasicBlock &First = *find_if(F.MF, [&](const MachineBasicBlock &B) {
    return !Outside.test(B.getNumber());
  });
  BlockChain Early = chainOf(F.CFG, First), Late = chainOf(F.CFG, *Prologue);
  if (Early.First != Late.First)
    Late.moveBefore(Early.First->getIterator());
  return Prologue;
}

} // namespace refold
