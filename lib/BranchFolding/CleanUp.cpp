// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Removes blocks and branches that do nothing.
//
//   a: X; jcc b; jmp c        a: X; Y      bypass: b and c are empty
//   b: jmp d                               collapse: both ways then lead to d
//   c: jmp d             =>                join: d then follows only a
//   d: Y

#include "BranchFolding/Folder.h"
#include "llvm/CodeGen/MachineJumpTableInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

using namespace llvm;

namespace refold {

/// Tables and labels outside the flow graph name these blocks.
static bool mustSurvive(const Block &B) {
  return B.isEntryBlock() || B.isEHPad() || B.isMachineBlockAddressTaken();
}

bool removeUnreachable(Folder &F) {
  BitVector Reached(F.MF.getNumBlockIDs());
  SmallVector<Block *, 32> Pending;
  unsigned Unreached = 0;
  auto Reach = [&](Block &B) {
    if (!Reached.test(B.getNumber())) {
      Reached.set(B.getNumber());
      Pending.push_back(&B);
      --Unreached;
    }
  };
  F.Graph.forEachBlock([&](Block &B) {
    ++Unreached;
    if (mustSurvive(B))
      Reach(B);
  });
  while (!Pending.empty())
    for (Block *To : Pending.pop_back_val()->successors())
      Reach(*To);

  // They may branch to each other, so all go or none does.
  if (!Unreached || !F.Gate.admit(Rule::RemoveUnreachable, F.MF.front()))
    return false;
  F.Graph.forEachBlock([&](Block &B) {
    if (!Reached.test(B.getNumber()))
      F.Graph.remove(B);
  });
  return true;
}

static bool removeOrphan(Folder &F, Block &B) {
  if (!B.pred_empty() || mustSurvive(B) ||
      !F.Gate.admit(Rule::RemoveUnreachable, B))
    return false;
  F.Graph.remove(B);
  return true;
}

static bool collapseBranch(Folder &F, Block &B) {
  const Exit &E = F.Graph[B].Out;
  if (E.How != Exit::Branch || E.Taken != E.Other)
    return false;
  // Legality: the branch also counts down.
  if (branchHasEffect(F, B))
    return false;
  if (!F.Gate.admit(Rule::CollapseBranch, B))
    return false;
  dropBranchAndCompare(F, B, *E.Taken);
  return true;
}

static bool mayAbsorbSuccessor(const Folder &F, Block &B) {
  const Node &N = F.Graph[B];
  if (N.Out.How != Exit::Goto || N.Out.Taken->pred_size() != 1)
    return false;
  Block &Next = *N.Out.Taken;
  // Legality: an unwind or asm-goto edge leaves from the middle of no block.
  if (N.Irregular || &Next == &B)
    return false;
  // Legality: the label is still needed.
  if (FlowGraph::isAnchored(Next))
    return false;
  const Exit &After = F.Graph[Next].Out;
  // Legality: a fall-through that cannot become a jump must stay in place.
  if (After.How == Exit::Opaque && After.Other && F.Graph.next(B) != &Next)
    return false;
  return true;
}

static bool joinBlocks(Folder &F, Block &B) {
  if (!F.Gate.enabled(Rule::JoinBlocks))
    return false;
  // Starting from the head of a chain moves each instruction only once.
  Block *Head = &B;
  while (Head->pred_size() == 1 && *Head->pred_begin() != &B &&
         mayAbsorbSuccessor(F, **Head->pred_begin()) &&
         F.Graph[**Head->pred_begin()].Out.Taken == Head)
    Head = *Head->pred_begin();

  bool Joined = false;
  while (mayAbsorbSuccessor(F, *Head) &&
         F.Gate.admit(Rule::JoinBlocks, *Head)) {
    if (!std::exchange(Joined, true))
      F.Graph.eraseBranches(*Head);
    F.Graph.absorbSuccessor(*Head);
  }
  return Joined;
}

static bool isPinnedTo(const Exit &E, const Block &B) {
  return E.How == Exit::Opaque && E.Other == &B;
}

static bool bypassEmptyBlock(Folder &F, Block &B) {
  const Node &N = F.Graph[B];
  if (N.Out.How != Exit::Goto || N.Out.Taken == &B || !hasEmptyBody(B))
    return false;
  Block &To = *N.Out.Taken;
  // Legality: the label or the block's other edges are still needed.
  if (FlowGraph::isAnchored(B) || N.Irregular)
    return false;
  // Legality: no branch enters a pad or another funclet.
  if (To.isEHPad() || F.Graph[To].Scope != N.Scope)
    return false;

  // A block that stays keeps its jump-table entries, and so their edges.
  Block *Previous = B.getPrevNode();
  bool Stays = isPinnedTo(F.Graph[*Previous].Out, B);
  SmallVector<Block *, 8> Redirected(
      make_filter_range(B.predecessors(), [&](Block *From) {
        return !Stays || F.Graph[*From].Out.isAnalysed();
      }));
  if (Redirected.empty() || !F.Gate.admit(Rule::BypassEmpty, B))
    return false;

  salvageDebugInstrs(B, Redirected, To);
  for (Block *From : Redirected)
    F.Graph.redirect(*From, B, To);
  if (Stays)
    return true;
  F.Graph.forwardJumpTables(B, To);
  F.Graph.remove(B);
  return true;
}

void cleanUp(Folder &F) {
  SmallVector<Block *, 32> Pending;
  BitVector IsPending(F.MF.getNumBlockIDs());
  auto Queue = [&](Block *B) {
    if (!IsPending.test(B->getNumber())) {
      IsPending.set(B->getNumber());
      Pending.push_back(B);
    }
  };
  F.Graph.forEachBlock(F.Graph.changedInThisRound(),
                       [&](Block &B) { Queue(&B); });
  std::reverse(Pending.begin(), Pending.end());

  bool LostEdge = false;
  while (!Pending.empty()) {
    Block &B = *Pending.pop_back_val();
    IsPending.reset(B.getNumber());
    if (F.Graph[B].Removed)
      continue;
    F.Graph.takeTouched();
    if (!removeOrphan(F, B) && !collapseBranch(F, B) && !joinBlocks(F, B) &&
        !bypassEmptyBlock(F, B))
      LostEdge |= removeRepeatedTest(F, B);
    for (Block *Touched : F.Graph.takeTouched())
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
  for (const Block &B : MF)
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
