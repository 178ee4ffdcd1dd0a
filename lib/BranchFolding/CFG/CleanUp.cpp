// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Removes blocks and branches that do nothing.
//
//   a: X; jcc b; jmp c        a: X; Y      bypass: b and c are empty
//   b: jmp d                               collapse: both ways then lead to d
//   c: jmp d             =>                join: d then follows only a
//   d: Y

#include "BranchFolding/FoldingContext.h"
#include "llvm/CodeGen/MachineJumpTableInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

using namespace llvm;

namespace refold {

/// Tables and labels outside the flow graph name these blocks.
static bool mustSurvive(const MachineBasicBlock &B) {
  return B.isEntryBlock() || B.isEHPad() || B.isMachineBlockAddressTaken();
}

bool removeUnreachable(FoldingContext &F) {
  BitVector Reached(F.MF.getNumBlockIDs());
  SmallVector<MachineBasicBlock *, 32> Pending;
  unsigned Unreached = 0;
  auto Reach = [&](MachineBasicBlock &B) {
    if (!Reached.test(B.getNumber())) {
      Reached.set(B.getNumber());
      Pending.push_back(&B);
      --Unreached;
    }
  };
  F.CFG.forEachBlock([&](MachineBasicBlock &B) {
    ++Unreached;
    if (mustSurvive(B))
      Reach(B);
  });
  while (!Pending.empty())
    for (MachineBasicBlock *To : Pending.pop_back_val()->successors())
      Reach(*To);

  // They may branch to each other, so all go or none does.
  if (!Unreached || !F.Gate.admit(Rule::RemoveUnreachable, F.MF.front()))
    return false;
  F.CFG.forEachBlock([&](MachineBasicBlock &B) {
    if (!Reached.test(B.getNumber()))
      F.CFG.remove(B);
  });
  return true;
}

static bool removeOrphan(FoldingContext &F, MachineBasicBlock &B) {
  if (!B.pred_empty() || mustSurvive(B) ||
      !F.Gate.admit(Rule::RemoveUnreachable, B))
    return false;
  F.CFG.remove(B);
  return true;
}

static bool collapseBranch(FoldingContext &F, MachineBasicBlock &B) {
  const BranchInfo &E = F.CFG[B].Branch;
  if (E.Kind != BranchKind::Conditional || E.TBB != E.FBB)
    return false;
  F.Gate.consider(Rule::CollapseBranch, B);
  if (declineIf(branchHasEffect(F, B), "the branch also counts down"))
    return false;
  if (!F.Gate.admit(Rule::CollapseBranch, B))
    return false;
  dropBranchAndCompare(F, B, *E.TBB);
  return true;
}

static bool mayAbsorbSuccessor(const FoldingContext &F, MachineBasicBlock &B) {
  const BlockInfo &N = F.CFG[B];
  if (N.Branch.Kind != BranchKind::Unconditional ||
      N.Branch.TBB->pred_size() != 1)
    return false;
  MachineBasicBlock &Next = *N.Branch.TBB;
  F.Gate.consider(Rule::JoinBlocks, B);
  if (declineIf(
          N.HasHiddenEdges || &Next == &B,
          "an unwind or asm-goto edge leaves from the middle of no block"))
    return false;
  if (declineIf(EditableCFG::isPinned(Next), "the label is still needed"))
    return false;
  const BranchInfo &After = F.CFG[Next].Branch;
  if (declineIf(After.Kind == BranchKind::Unanalyzable && After.FBB &&
                    F.CFG.next(B) != &Next,
                "a fall-through that cannot become a jump must stay in place"))
    return false;
  return true;
}

static bool joinBlocks(FoldingContext &F, MachineBasicBlock &B) {
  if (!F.Gate.enabled(Rule::JoinBlocks))
    return false;
  // Starting from the head of a chain moves each instruction only once.
  MachineBasicBlock *Head = &B;
  while (Head->pred_size() == 1 && *Head->pred_begin() != &B &&
         mayAbsorbSuccessor(F, **Head->pred_begin()) &&
         F.CFG[**Head->pred_begin()].Branch.TBB == Head)
    Head = *Head->pred_begin();

  bool Joined = false;
  while (mayAbsorbSuccessor(F, *Head) &&
         F.Gate.admit(Rule::JoinBlocks, *Head)) {
    if (!std::exchange(Joined, true))
      F.CFG.eraseBranches(*Head);
    F.CFG.absorbSuccessor(*Head);
  }
  return Joined;
}

static bool mustFallInto(const BranchInfo &E, const MachineBasicBlock &B) {
  return E.Kind == BranchKind::Unanalyzable && E.FBB == &B;
}

static bool bypassEmptyBlock(FoldingContext &F, MachineBasicBlock &B) {
  const BlockInfo &N = F.CFG[B];
  if (N.Branch.Kind != BranchKind::Unconditional || N.Branch.TBB == &B ||
      !hasEmptyBody(B))
    return false;
  MachineBasicBlock &To = *N.Branch.TBB;
  F.Gate.consider(Rule::BypassEmpty, B);
  if (declineIf(EditableCFG::isPinned(B) || N.HasHiddenEdges,
                "the label or the block's other edges are still needed"))
    return false;
  if (declineIf(To.isEHPad() || F.CFG[To].Scope != N.Scope,
                "no branch enters a pad or another funclet"))
    return false;

  // A block that stays keeps its jump-table entries, and so their edges.
  MachineBasicBlock *Previous = B.getPrevNode();
  bool Stays = mustFallInto(F.CFG[*Previous].Branch, B);
  SmallVector<MachineBasicBlock *, 8> Redirected(
      make_filter_range(B.predecessors(), [&](MachineBasicBlock *From) {
        return !Stays || F.CFG[*From].Branch.isAnalyzable();
      }));
  if (Redirected.empty() || !F.Gate.admit(Rule::BypassEmpty, B))
    return false;

  salvageDebugInstrs(B, Redirected, To);
  for (MachineBasicBlock *From : Redirected)
    F.CFG.redirect(*From, B, To);
  if (Stays)
    return true;
  F.CFG.forwardJumpTables(B, To);
  F.CFG.remove(B);
  return true;
}

void cleanUp(FoldingContext &F) {
  SmallVector<MachineBasicBlock *, 32> Pending;
  BitVector IsPending(F.MF.getNumBlockIDs());
  auto Queue = [&](MachineBasicBlock *B) {
    if (!IsPending.test(B->getNumber())) {
      IsPending.set(B->getNumber());
      Pending.push_back(B);
    }
  };
  F.CFG.forEachBlock(F.CFG.changedInThisRound(),
                     [&](MachineBasicBlock &B) { Queue(&B); });
  std::reverse(Pending.begin(), Pending.end());

  bool LostEdge = false;
  while (!Pending.empty()) {
    MachineBasicBlock &B = *Pending.pop_back_val();
    IsPending.reset(B.getNumber());
    if (F.CFG[B].Removed)
      continue;
    F.CFG.takeTouched();
    if (!removeOrphan(F, B) && !collapseBranch(F, B) && !joinBlocks(F, B) &&
        !bypassEmptyBlock(F, B))
      LostEdge |= removeRepeatedTest(F, B);
    for (MachineBasicBlock *Touched : F.CFG.takeTouched())
      Queue(Touched);
  }
  // That edge may have been the only way into a loop.
  if (LostEdge)
    removeUnreachable(F);
}

void clearUnusedJumpTables(MachineFunction &MF, RuleGate &Gate) {
  MachineJumpTableInfo *Tables = MF.getJumpTableInfo();
  if (!Tables)
    return;
  BitVector Unused(Tables->getJumpTables().size(), true);
  for (const MachineBasicBlock &B : MF)
    for (const MachineInstr &MI : B.instrs())
      for (const MachineOperand &MO : MI.operands())
        if (MO.isJTI())
          Unused.reset(MO.getIndex());
  for (unsigned Index : Unused.set_bits())
    if (!Tables->getJumpTables()[Index].MBBs.empty() &&
        Gate.admit(Rule::ClearJumpTable, MF.front()))
      Tables->RemoveJumpTable(Index);
}

} // namespace refold
