// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Branches straight to the callee of a block that is only a tail call.
//
//   a: jg b             a: jg rare
//   c: ...        =>    c: ...
//   b: jmp rare

#include "BranchFolding/FoldingContext.h"
#include "Machine/Attachments.h"
#include "Support/MergedCallLocation.h"
#include "llvm/CodeGen/MachineBranchProbabilityInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/IR/Function.h"

using namespace llvm;

namespace refold {

static MachineInstr *bareTailCall(const FoldingContext &F,
                                  MachineBasicBlock &B) {
  auto First = B.getFirstNonDebugInstr();
  return B.succ_empty() && First != B.end() &&
                 F.TII.isUnconditionalTailCall(*First)
             ? &*First
             : nullptr;
}

/// Folds \p Callee, one of the two successors of \p B, into \p B's branch.
static bool foldInto(FoldingContext &F, MachineBasicBlock &B,
                     MachineBasicBlock &Callee) {
  MachineInstr *Call = bareTailCall(F, Callee);
  MachineBasicBlock *Taken = nullptr, *Other = nullptr;
  Condition Cond;
  if (!Call || F.TII.analyzeBranch(B, Taken, Other, Cond) || Cond.empty())
    return false;
  F.Gate.consider(Rule::ConditionalTailCall, *Call);
  if (!Other)
    Other = B.getNextNode();
  if (declineIf(Taken == Other || (Taken != &Callee && Other != &Callee),
                "the edge that is dropped must be the branch's alone"))
    return false;
  if (declineIf(hasAttachments(*Call),
                "the target builds the new call from the operands alone"))
    return false;
  // A far conditional jump is longer than a near one to a block that stays.
  if (F.MF.getFunction().hasOptSize() && Callee.pred_size() > 1 &&
      F.Gate.enabled(Rule::WeighBytes))
    return false;

  bool Reverse = Taken != &Callee;
  if (Reverse && F.TII.reverseBranchCondition(Cond))
    return false;
  if (!F.TII.canMakeTailCallConditional(Cond, *Call) ||
      !F.Gate.admit(Rule::ConditionalTailCall, *Call))
    return false;

  MachineBasicBlock *Rest = Reverse ? Taken : Other;
  bool Erase = Callee.pred_size() == 1 && !EditableCFG::isPinned(Callee);
  MachineBasicBlock *Next = B.getNextNode();
  if (Erase && Next == &Callee)
    Next = Next->getNextNode();
  DebugLoc Loc = B.findBranchDebugLoc();
  F.TII.removeBranch(B);
  F.TII.insertBranch(B, &Callee, Rest == Next ? nullptr : Rest, Cond, Loc);
  F.TII.replaceBranchWithTailCall(B, Cond, *Call);
  MachineInstr &Folded = *find_if(
      B.terminators(), [](const MachineInstr &MI) { return MI.isCall(); });
  Folded.setFlags(Call->getFlags());
  // It runs whether or not it calls, so neither line alone is true of it.
  Folded.setDebugLoc(mergeLocations(Loc, Call->getDebugLoc()));
  compat::copyCallInfo(*Call, Folded);
  B.removeSuccessor(&Callee, /*NormalizeSuccProbs=*/true);
  if (Erase) {
    eraseInstructions(Callee, Callee.begin(), Callee.end());
    Callee.eraseFromParent();
  }
  return true;
}

void foldTailCalls(FoldingContext &F) {
  if (!F.Gate.enabled(Rule::ConditionalTailCall))
    return;
  bool Changed = false;
  for (MachineBasicBlock &B : F.MF) {
    if (B.succ_size() != 2 ||
        none_of(B.successors(),
                [](MachineBasicBlock *To) { return To->succ_empty(); }))
      continue;
    // With a choice, the common path keeps the unconditional jump.
    MachineBasicBlock *Rare = *B.succ_begin(), *Common = *B.succ_rbegin();
    if (F.In.Probabilities.getEdgeProbability(&B, Rare) >
        F.In.Probabilities.getEdgeProbability(&B, Common))
      std::swap(Rare, Common);
    Changed |= foldInto(F, B, *Rare) || foldInto(F, B, *Common);
  }
  if (Changed)
    F.MF.RenumberBlocks();
}

} // namespace refold
