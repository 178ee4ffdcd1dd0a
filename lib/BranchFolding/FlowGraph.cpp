// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "BranchFolding/FlowGraph.h"
#include "Support/LLVMCompat.h"
#include "llvm/CodeGen/Analysis.h"
#include "llvm/CodeGen/LivePhysRegs.h"
#include "llvm/CodeGen/MachineJumpTableInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/DebugInfoMetadata.h"

using namespace llvm;

namespace refold {

void eraseInstructions(Block &B, Block::iterator From, Block::iterator To) {
  for (MachineInstr &MI : make_range(From, To))
    compat::forgetCall(MI);
  B.erase(From, To);
}

FlowGraph::FlowGraph(MachineFunction &MF)
    : MF(MF), TII(*MF.getSubtarget().getInstrInfo()),
      Nodes(MF.getNumBlockIDs()), ChangedNow(Nodes.size(), true),
      ChangedLately(ChangedNow),
      TracksLiveness(MF.getRegInfo().tracksLiveness()) {
  for (Block &B : MF)
    addNode(B);
  for (Block &B : MF)
    analyse(B);
  if (MF.hasEHScopes())
    for (auto [B, Scope] : getEHScopeMembership(MF))
      (*this)[*B].Scope = Scope;
}

Node &FlowGraph::addNode(Block &B) {
  Node *N = new (Storage.Allocate()) Node;
  N->Self = &B;
  return *(Nodes[B.getNumber()] = N);
}

/// insertBranch() would turn such a read into a real one.
static bool readsUndefImplicitly(const MachineInstr &MI) {
  return any_of(MI.implicit_operands(), [](const MachineOperand &MO) {
    return MO.isReg() && MO.isUse() && MO.isUndef();
  });
}

/// PowerPC's setjmp calls a block, and only terminators can be retargeted.
static void anchorBlocksNamedBy(Block &B) {
  for (const MachineInstr &MI : make_range(B.begin(), B.getFirstTerminator()))
    for (const MachineOperand &MO : MI.operands())
      if (MO.isMBB() && MI.isCall())
        MO.getMBB()->setMachineBlockAddressTaken();
}

void FlowGraph::analyse(Block &B) {
  Node &N = (*this)[B];
  if (B.succ_empty())
    return;
  Exit &E = N.Out;
  Block *Next = next(B);
  bool Unknown =
      TII.analyzeBranch(B, E.Taken, E.Other, E.When, /*AllowModify=*/true);
  bool OnlyBranches = true;
  for (const MachineInstr &MI : B.terminators()) {
    Unknown |= readsUndefImplicitly(MI);
    OnlyBranches &= MI.isBranch() || MI.isDebugInstr();
  }
  if (Unknown) {
    anchorBlocksNamedBy(B);
    E = {Exit::Opaque, nullptr, B.canFallThrough() ? Next : nullptr, {}};
    return;
  }

  E.How = E.When.empty() ? Exit::Goto : Exit::Branch;
  Block *&Last = E.How == Exit::Goto ? E.Taken : E.Other;
  if (!Last) {
    // What is left are the unwind edges of a call that never returns.
    if (!Next || Next->isEHPad() || !B.isSuccessor(Next)) {
      E = {Exit::Opaque, nullptr, nullptr, {}};
      return;
    }
    Last = N.FallsInto = Next;
  }
  N.Irregular = !OnlyBranches || any_of(B.successors(), [&](Block *To) {
    return !E.leadsTo(To) || To->isInlineAsmBrIndirectTarget();
  });
}

Block::iterator FlowGraph::bodyEnd(Block &B) const {
  return (*this)[B].Out.How == Exit::Leave ? B.end() : B.getFirstTerminator();
}

std::optional<Condition> FlowGraph::reversed(const Exit &E) const {
  Condition Reversed = E.When;
  if (TII.reverseBranchCondition(Reversed))
    return std::nullopt;
  return Reversed;
}

static bool sameCondition(const Condition &A, const Condition &B) {
  return std::equal(A.begin(), A.end(), B.begin(), B.end(),
                    [](const MachineOperand &X, const MachineOperand &Y) {
                      return X.isIdenticalTo(Y) &&
                             (!X.isReg() || X.isUndef() == Y.isUndef());
                    });
}

std::optional<bool> FlowGraph::polarity(const Exit &A, const Exit &B) const {
  if (sameCondition(A.When, B.When))
    return true;
  if (auto Reversed = reversed(A); Reversed && sameCondition(*Reversed, B.When))
    return false;
  return std::nullopt;
}

void FlowGraph::redirect(Block &From, Block &Old, Block &New) {
  Node &N = (*this)[From];
  touch(From);
  touch(New);
  if (!N.Out.isAnalysed() || Old.isEHPad()) {
    From.ReplaceUsesOfBlockWith(&Old, &New);
    return;
  }
  for (Block **Target : {&N.Out.Taken, &N.Out.Other})
    if (*Target == &Old)
      *Target = &New;
  From.replaceSuccessor(&Old, &New);
  N.BranchesStale = true;
  // A jump that replaces a fall-through stands for the bypassed one.
  if (!N.BranchLoc && N.Out.How == Exit::Goto)
    N.BranchLoc = Old.findBranchDebugLoc();
}

void FlowGraph::forwardJumpTables(Block &Old, Block &New) {
  (*this)[Old].ReplacedBy = &New;
}

DebugLoc FlowGraph::branchLocation(Block &B) const {
  DebugLoc Loc = B.findBranchDebugLoc();
  return Loc ? Loc : (*this)[B].BranchLoc;
}

void FlowGraph::mergeBranchLocation(Block &Kept, Block &Dropped) {
  Node &N = (*this)[Kept];
  N.BranchLoc = DILocation::getMergedLocation(branchLocation(Kept),
                                              branchLocation(Dropped));
  for (MachineInstr &Branch : make_range(bodyEnd(Kept), Kept.end()))
    if (!Branch.isDebugInstr())
      Branch.setDebugLoc(N.BranchLoc);
}

void FlowGraph::eraseBranches(Block &B) {
  Node &N = (*this)[B];
  N.BranchLoc = branchLocation(B);
  TII.removeBranch(B);
  N.BranchesStale = true;
}

void FlowGraph::dropCondition(Block &B, Block &To) {
  Exit &E = (*this)[B].Out;
  Block *Lost = E.Taken == &To ? E.Other : E.Taken;
  if (Lost != &To) {
    B.removeSuccessor(Lost, /*NormalizeSuccProbs=*/true);
    touch(*Lost);
  }
  eraseBranches(B);
  E = {Exit::Goto, &To, nullptr, {}};
  touch(B);
}

void FlowGraph::moveExit(Block &From, Block &To) {
  Node &Old = (*this)[From], &New = (*this)[To];
  To.transferSuccessors(&From);
  New.Out = std::exchange(Old.Out, Exit());
  New.Irregular = std::exchange(Old.Irregular, false);
  New.BranchesStale = std::exchange(Old.BranchesStale, true);
  New.FallsInto = Old.FallsInto;
  New.BranchLoc = Old.BranchLoc;
  touch(To);
}

Block &FlowGraph::split(Block &B, Block::iterator At) {
  Block &Tail = *MF.CreateMachineBasicBlock(B.getBasicBlock());
  MF.insert(std::next(B.getIterator()), &Tail);
  Nodes.resize(MF.getNumBlockIDs());
  ChangedNow.resize(Nodes.size());
  ChangedLately.resize(Nodes.size());
  Node &Old = (*this)[B], &New = addNode(Tail);
  New.Frequency = Old.Frequency;
  New.Scope = Old.Scope;
  New.ForSize = Old.ForSize;

  Tail.splice(Tail.end(), &B, At, B.end());
  moveExit(B, Tail);
  B.addSuccessor(&Tail, BranchProbability::getOne());
  Old.Out = {Exit::Goto, &Tail, nullptr, {}};
  touch(B);
  return Tail;
}

void FlowGraph::replaceTail(Block &B, Block::iterator At, Block &To) {
  Node &N = (*this)[B];
  N.BranchLoc = At->getDebugLoc();
  for (Block *Lost : B.successors())
    touch(*Lost);
  TII.ReplaceTailWithBranchTo(At, &To);
  N.Out = {Exit::Goto, &To, nullptr, {}};
  N.BranchesStale = true;
  touch(B);
  touch(To);
}

void FlowGraph::absorbSuccessor(Block &B) {
  Block &Next = *(*this)[B].Out.Taken;
  if (const Node &N = (*this)[Next]; N.Out.How == Exit::Goto && !N.Irregular)
    eraseBranches(Next);
  B.removeSuccessor(&Next);
  B.splice(B.end(), &Next, Next.begin(), Next.end());
  moveExit(Next, B);
  remove(Next);
}

void FlowGraph::remove(Block &B) {
  while (!B.succ_empty()) {
    touch(**B.succ_rbegin());
    B.removeSuccessor(std::prev(B.succ_end()));
  }
  eraseInstructions(B, B.begin(), B.end());
  Node &N = (*this)[B];
  N.Removed = true;
  N.Out = Exit();
  // Stale branches may still name it, so it waits at the end for commit().
  if (&B != &MF.back())
    B.moveAfter(&MF.back());
}

void FlowGraph::updateLiveIns(Block &B) const {
  if (!TracksLiveness)
    return;
  LivePhysRegs Live;
  computeLiveIns(Live, B);
  B.clearLiveIns();
  addLiveIns(B, Live);
  B.sortUniqueLiveIns();
}

static bool isLiveOut(const Block &B, Register Reg) {
  const TargetRegisterInfo &TRI =
      *B.getParent()->getSubtarget().getRegisterInfo();
  return any_of(B.successors(), [&](const Block *To) {
    return any_of(To->liveins(), [&](const auto &LiveIn) {
      return TRI.regsOverlap(LiveIn.PhysReg, Reg);
    });
  });
}

void FlowGraph::writeBranches(Block &B) {
  Node &N = (*this)[B];
  Exit &E = N.Out;
  Block *Next = next(B);
  bool LoopsByJump = E.Other == &B && E.Taken != Next;
  if (!N.BranchesStale && !LoopsByJump &&
      (N.FallsInto ? N.FallsInto == Next : !E.leadsTo(Next)))
    return;

  if (E.How == Exit::Branch && (E.Taken == Next || LoopsByJump))
    if (std::optional<Condition> Reversed = reversed(E))
      E = {Exit::Branch, E.Other, E.Taken, std::move(*Reversed)};
  // Thumb forms `cbz` only where the branch kills the flags, so a kill stays
  // unless a rule has made it untrue.
  for (MachineOperand &MO : E.When)
    if (MO.isReg() && MO.isKill())
      MO.setIsKill(TracksLiveness && !isLiveOut(B, MO.getReg()));
  eraseBranches(B);
  if (E.How == Exit::Branch || E.Taken != Next)
    TII.insertBranch(B, E.Taken, E.Other == Next ? nullptr : E.Other, E.When,
                     N.BranchLoc);
}

Block *FlowGraph::finalTarget(Block *B) {
  Block *Final = B;
  while (Block *Further = (*this)[*Final].ReplacedBy)
    Final = Further;
  while (B != Final)
    B = std::exchange((*this)[*B].ReplacedBy, Final);
  return Final;
}

void FlowGraph::eraseRemovedBlocks() {
  // Erasing a block searches every table, so they are set aside meanwhile.
  std::vector<MachineJumpTableEntry> SetAside, *Tables = &SetAside;
  if (MachineJumpTableInfo *Info = MF.getJumpTableInfo())
    Tables = &const_cast<std::vector<MachineJumpTableEntry> &>(
        Info->getJumpTables());
  for (MachineJumpTableEntry &Table : *Tables) {
    for (Block *&Target : Table.MBBs)
      Target = finalTarget(Target);
    erase_if(Table.MBBs, [&](Block *B) { return (*this)[*B].Removed; });
  }
  Tables->swap(SetAside);
  while ((*this)[MF.back()].Removed)
    MF.back().eraseFromParent();
  Tables->swap(SetAside);
}

void FlowGraph::commit() {
  for (Block &B : MF)
    if ((*this)[B].Out.isAnalysed())
      writeBranches(B);
  eraseRemovedBlocks();
  MF.RenumberBlocks();
  Nodes.clear();
}

} // namespace refold
