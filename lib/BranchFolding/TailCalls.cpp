// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Branches straight to the callee of a block that is only a tail call.
//
//   a: jg b             a: jg rare
//   c: ...        =>    c: ...
//   b: jmp rare

#include "BranchFolding/Folder.h"
#include "Machine/Attachments.h"
#include "llvm/CodeGen/MachineBranchProbabilityInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Function.h"

using namespace llvm;

namespace refold {

static MachineInstr *bareTailCall(const Folder &F, Block &B) {
  auto First = B.getFirstNonDebugInstr();
  return B.succ_empty() && First != B.end() &&
                 F.TII.isUnconditionalTailCall(*First)
             ? &*First
             : nullptr;
}

/// Folds \p Callee, one of the two successors of \p B, into \p B's branch.
static bool foldInto(Folder &F, Block &B, Block &Callee) {
  MachineInstr *Call = bareTailCall(F, Callee);
  Block *Taken = nullptr, *Other = nullptr;
  Condition When;
  if (!Call || F.TII.analyzeBranch(B, Taken, Other, When) || When.empty())
    return false;
  if (!Other)
    Other = B.getNextNode();
  // Legality: the edge that is dropped must be the branch's alone.
  if (Taken == Other || (Taken != &Callee && Other != &Callee))
    return false;
  // Legality: the target builds the new call from the operands alone.
  if (hasAttachments(*Call))
    return false;
  // A far conditional jump is longer than a near one to a block that stays.
  if (F.MF.getFunction().hasOptSize() && Callee.pred_size() > 1 &&
      F.Gate.enabled(Rule::WeighBytes))
    return false;

  bool Reverse = Taken != &Callee;
  if (Reverse && F.TII.reverseBranchCondition(When))
    return false;
  if (!F.TII.canMakeTailCallConditional(When, *Call) ||
      !F.Gate.admit(Rule::ConditionalTailCall, *Call))
    return false;

  Block *Rest = Reverse ? Taken : Other;
  bool Erase = Callee.pred_size() == 1 && !FlowGraph::isAnchored(Callee);
  Block *Next = B.getNextNode();
  if (Erase && Next == &Callee)
    Next = Next->getNextNode();
  DebugLoc Loc = B.findBranchDebugLoc();
  F.TII.removeBranch(B);
  F.TII.insertBranch(B, &Callee, Rest == Next ? nullptr : Rest, When, Loc);
  F.TII.replaceBranchWithTailCall(B, When, *Call);
  MachineInstr &Folded = *find_if(
      B.terminators(), [](const MachineInstr &MI) { return MI.isCall(); });
  Folded.setFlags(Call->getFlags());
  // It runs whether or not it calls, so neither line alone is true of it.
  Folded.setDebugLoc(DILocation::getMergedLocation(Loc, Call->getDebugLoc()));
  compat::copyCallInfo(*Call, Folded);
  B.removeSuccessor(&Callee, /*NormalizeSuccProbs=*/true);
  if (Erase) {
    eraseInstructions(Callee, Callee.begin(), Callee.end());
    Callee.eraseFromParent();
  }
  return true;
}

void foldTailCalls(Folder &F) {
  if (!F.Gate.enabled(Rule::ConditionalTailCall))
    return;
  bool Changed = false;
  for (Block &B : F.MF) {
    if (B.succ_size() != 2 ||
        none_of(B.successors(), [](Block *To) { return To->succ_empty(); }))
      continue;
    // With a choice, the common path keeps the unconditional jump.
    Block *Rare = *B.succ_begin(), *Common = *B.succ_rbegin();
    if (F.In.Probabilities.getEdgeProbability(&B, Rare) >
        F.In.Probabilities.getEdgeProbability(&B, Common))
      std::swap(Rare, Common);
    Changed |= foldInto(F, B, *Rare) || foldInto(F, B, *Common);
  }
  if (Changed)
    F.MF.RenumberBlocks();
}

} // namespace refold
