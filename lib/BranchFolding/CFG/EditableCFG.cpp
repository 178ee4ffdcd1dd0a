// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "BranchFolding/CFG/EditableCFG.h"
#include "Machine/PhysLiveness.h"
#include "Support/LLVMCompat.h"
#include "Support/MergedCallLocation.h"
#include "llvm/CodeGen/Analysis.h"
#include "llvm/CodeGen/MachineJumpTableInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace llvm;

namespace refold {

void eraseInstructions(MachineBasicBlock &B, MachineBasicBlock::iterator From,
                       MachineBasicBlock::iterator To) {
  for (MachineInstr &MI : make_range(From, To))
    compat::forgetCall(MI);
  B.erase(From, To);
}

EditableCFG::EditableCFG(MachineFunction &MF, Witness &Claims)
    : MF(MF), TII(*MF.getSubtarget().getInstrInfo()), Claims(Claims),
      Infos(MF.getNumBlockIDs()), ChangedNow(Infos.size(), true),
      ChangedLately(ChangedNow),
      TracksLiveness(MF.getRegInfo().tracksLiveness()) {
  for (MachineBasicBlock &B : MF)
    addInfo(B);
  for (MachineBasicBlock &B : MF)
    analyze(B);
  if (MF.hasEHScopes())
    for (auto [B, Scope] : getEHScopeMembership(MF))
      (*this)[*B].Scope = Scope;
}

BlockInfo &EditableCFG::addInfo(MachineBasicBlock &B) {
  BlockInfo *N = new (Storage.Allocate()) BlockInfo;
  N->BranchOrigin = N->Self = &B;
  return *(Infos[B.getNumber()] = N);
}

/// insertBranch() would turn such a read into a real one.
static bool readsUndefImplicitly(const MachineInstr &MI) {
  return any_of(MI.implicit_operands(), [](const MachineOperand &MO) {
    return MO.isReg() && MO.isUse() && MO.isUndef();
  });
}

/// PowerPC's setjmp calls a block, and only terminators can be retargeted.
static void pinBlocksCalledBy(MachineBasicBlock &B) {
  for (const MachineInstr &MI : make_range(B.begin(), B.getFirstTerminator()))
    for (const MachineOperand &MO : MI.operands())
      if (MO.isMBB() && MI.isCall())
        MO.getMBB()->setMachineBlockAddressTaken();
}

void EditableCFG::analyze(MachineBasicBlock &B) {
  BlockInfo &N = (*this)[B];
  if (B.succ_empty())
    return;
  BranchInfo &E = N.Branch;
  MachineBasicBlock *Next = next(B);
  bool Unknown =
      TII.analyzeBranch(B, E.TBB, E.FBB, E.Cond, /*AllowModify=*/true);
  bool OnlyBranches = true;
  for (const MachineInstr &MI : B.terminators()) {
    Unknown |= readsUndefImplicitly(MI);
    OnlyBranches &= MI.isBranch() || MI.isDebugInstr();
  }
  if (Unknown) {
    pinBlocksCalledBy(B);
    E = {BranchKind::Unanalyzable,
         nullptr,
         B.canFallThrough() ? Next : nullptr,
         {}};
    return;
  }

  E.Kind = E.Cond.empty() ? BranchKind::Unconditional : BranchKind::Conditional;
  MachineBasicBlock *&Last =
      E.Kind == BranchKind::Unconditional ? E.TBB : E.FBB;
  if (!Last) {
    // What is left are the unwind edges of a call that never returns.
    if (!Next || Next->isEHPad() || !B.isSuccessor(Next)) {
      E = {BranchKind::Unanalyzable, nullptr, nullptr, {}};
      return;
    }
    Last = N.FallsInto = Next;
  }
  N.HasHiddenEdges =
      !OnlyBranches || any_of(B.successors(), [&](MachineBasicBlock *To) {
        return !E.leadsTo(To) || To->isInlineAsmBrIndirectTarget();
      });
}

MachineBasicBlock::iterator EditableCFG::bodyEnd(MachineBasicBlock &B) const {
  return (*this)[B].Branch.Kind == BranchKind::None ? B.end()
                                                    : B.getFirstTerminator();
}

std::optional<Condition> EditableCFG::reversed(const BranchInfo &E) const {
  Condition Reversed = E.Cond;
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

std::optional<bool> EditableCFG::polarity(const BranchInfo &A,
                                          const BranchInfo &B) const {
  if (sameCondition(A.Cond, B.Cond))
    return true;
  if (auto Reversed = reversed(A); Reversed && sameCondition(*Reversed, B.Cond))
    return false;
  return std::nullopt;
}

void EditableCFG::redirect(MachineBasicBlock &From, MachineBasicBlock &Old,
                           MachineBasicBlock &New) {
  BlockInfo &N = (*this)[From];
  assert(From.isSuccessor(&Old) && !(*this)[New].Removed);
  touch(From);
  touch(New);
  if (!N.Branch.isAnalyzable() || Old.isEHPad()) {
    From.ReplaceUsesOfBlockWith(&Old, &New);
    return;
  }
  for (MachineBasicBlock **Target : {&N.Branch.TBB, &N.Branch.FBB})
    if (*Target == &Old)
      *Target = &New;
  From.replaceSuccessor(&Old, &New);
  N.BranchesStale = true;
  // A jump that replaces a fall-through stands for the bypassed one.
  if (!N.BranchLoc && N.Branch.Kind == BranchKind::Unconditional)
    N.BranchLoc = Old.findBranchDebugLoc();
}

void EditableCFG::forwardJumpTables(MachineBasicBlock &Old,
                                    MachineBasicBlock &New) {
  (*this)[Old].ReplacedBy = &New;
  Claims.forwarded(Old, New);
}

DebugLoc EditableCFG::branchLocation(MachineBasicBlock &B) const {
  DebugLoc Loc = B.findBranchDebugLoc();
  return Loc ? Loc : (*this)[B].BranchLoc;
}

void EditableCFG::mergeBranches(MachineBasicBlock &Kept,
                                MachineBasicBlock &Dropped) {
  BlockInfo &N = (*this)[Kept];
  assert(N.Branch.Kind == (*this)[Dropped].Branch.Kind && "unlike branches");
  if (N.Branch.Kind == BranchKind::Conditional)
    Claims.merged(N.BranchOrigin, (*this)[Dropped].BranchOrigin);
  N.BranchLoc = mergeLocations(branchLocation(Kept), branchLocation(Dropped));
  for (MachineInstr &Branch : make_range(bodyEnd(Kept), Kept.end()))
    if (!Branch.isDebugInstr())
      Branch.setDebugLoc(N.BranchLoc);
}

void EditableCFG::eraseBranches(MachineBasicBlock &B) {
  BlockInfo &N = (*this)[B];
  N.BranchLoc = branchLocation(B);
  TII.removeBranch(B);
  N.BranchesStale = true;
}

void EditableCFG::dropCondition(MachineBasicBlock &B, MachineBasicBlock &To) {
  BranchInfo &E = (*this)[B].Branch;
  assert(E.Kind == BranchKind::Conditional && E.leadsTo(&To));
  Claims.erased((*this)[B].BranchOrigin);
  MachineBasicBlock *Lost = E.TBB == &To ? E.FBB : E.TBB;
  if (Lost != &To) {
    B.removeSuccessor(Lost, /*NormalizeSuccProbs=*/true);
    touch(*Lost);
  }
  eraseBranches(B);
  E = {BranchKind::Unconditional, &To, nullptr, {}};
  touch(B);
}

void EditableCFG::reverseBranch(MachineBasicBlock &B) {
  BranchInfo &E = (*this)[B].Branch;
  assert(E.Kind == BranchKind::Conditional);
  if (std::optional<Condition> Reversed = reversed(E)) {
    E = {BranchKind::Conditional, E.FBB, E.TBB, std::move(*Reversed)};
    (*this)[B].BranchesStale = true;
  }
}

void EditableCFG::moveBranches(MachineBasicBlock &From, MachineBasicBlock &To) {
  BlockInfo &Old = (*this)[From], &New = (*this)[To];
  To.transferSuccessors(&From);
  New.Branch = std::exchange(Old.Branch, BranchInfo());
  New.HasHiddenEdges = std::exchange(Old.HasHiddenEdges, false);
  New.BranchesStale = std::exchange(Old.BranchesStale, true);
  New.FallsInto = Old.FallsInto;
  New.BranchLoc = Old.BranchLoc;
  New.BranchOrigin = Old.BranchOrigin;
  touch(To);
}

MachineBasicBlock &EditableCFG::addBlock(const MachineBasicBlock &Model,
                                         MachineBasicBlock &After) {
  MachineBasicBlock &B = *MF.CreateMachineBasicBlock(Model.getBasicBlock());
  MF.insert(std::next(After.getIterator()), &B);
  Infos.resize(MF.getNumBlockIDs());
  ChangedNow.resize(Infos.size());
  ChangedLately.resize(Infos.size());
  BlockInfo &Old = (*this)[Model], &New = addInfo(B);
  New.Frequency = Old.Frequency;
  New.Scope = Old.Scope;
  New.ForSize = Old.ForSize;
  return B;
}

MachineBasicBlock &EditableCFG::addBlockLike(const MachineBasicBlock &Model,
                                             MachineBasicBlock &After) {
  MachineBasicBlock &B = addBlock(Model, After);
  for (const auto &LiveIn : Model.liveins_dbg())
    B.addLiveIn(LiveIn);
  return B;
}

void EditableCFG::addJump(MachineBasicBlock &B, MachineBasicBlock &To) {
  assert(B.succ_empty());
  B.addSuccessor(&To, BranchProbability::getOne());
  (*this)[B].Branch = {BranchKind::Unconditional, &To, nullptr, {}};
  (*this)[B].BranchesStale = true;
  touch(B);
}

MachineBasicBlock &EditableCFG::split(MachineBasicBlock &B,
                                      MachineBasicBlock::iterator At) {
  MachineBasicBlock &Tail = addBlock(B, B);
  Tail.splice(Tail.end(), &B, At, B.end());
  moveBranches(B, Tail);
  addJump(B, Tail);
  return Tail;
}

void EditableCFG::replaceTail(MachineBasicBlock &B,
                              MachineBasicBlock::iterator At,
                              MachineBasicBlock &To) {
  BlockInfo &N = (*this)[B];
  N.BranchLoc = At->getDebugLoc();
  for (MachineBasicBlock *Lost : B.successors())
    touch(*Lost);
  TII.ReplaceTailWithBranchTo(At, &To);
  N.Branch = {BranchKind::Unconditional, &To, nullptr, {}};
  N.BranchesStale = true;
  touch(B);
  touch(To);
}

void EditableCFG::absorbSuccessor(MachineBasicBlock &B) {
  MachineBasicBlock &Next = *(*this)[B].Branch.TBB;
  assert(B.succ_size() == 1 && Next.pred_size() == 1 && "not a chain");
  if (const BlockInfo &N = (*this)[Next];
      N.Branch.Kind == BranchKind::Unconditional && !N.HasHiddenEdges)
    eraseBranches(Next);
  B.removeSuccessor(&Next);
  B.splice(B.end(), &Next, Next.begin(), Next.end());
  moveBranches(Next, B);
  remove(Next);
}

void EditableCFG::remove(MachineBasicBlock &B) {
  assert(!B.isEntryBlock() && !(*this)[B].Removed);
  while (!B.succ_empty()) {
    touch(**B.succ_rbegin());
    B.removeSuccessor(std::prev(B.succ_end()));
  }
  eraseInstructions(B, B.begin(), B.end());
  BlockInfo &N = (*this)[B];
  N.Removed = true;
  N.Branch = BranchInfo();
  // Stale branches may still name it, so it waits at the end for commit().
  if (&B != &MF.back())
    B.moveAfter(&MF.back());
}

void EditableCFG::updateLiveIns(MachineBasicBlock &B) const {
  if (TracksLiveness)
    recomputeLiveInList(B);
}

void EditableCFG::writeBranches(MachineBasicBlock &B) {
  BlockInfo &N = (*this)[B];
  BranchInfo &E = N.Branch;
  assert(B.isSuccessor(E.TBB) && (!E.FBB || B.isSuccessor(E.FBB)) &&
         "the successor list is stale");
  MachineBasicBlock *Next = next(B);
  bool LoopsByJump = E.FBB == &B && E.TBB != Next;
  if (!N.BranchesStale && !LoopsByJump &&
      (N.FallsInto ? N.FallsInto == Next : !E.leadsTo(Next)))
    return;

  if (E.Kind == BranchKind::Conditional && (E.TBB == Next || LoopsByJump))
    reverseBranch(B);
  // Thumb forms `cbz` only where the branch kills the flags, so a kill stays
  // unless a rule has made it untrue.
  for (MachineOperand &MO : E.Cond)
    if (MO.isReg() && MO.isKill())
      MO.setIsKill(TracksLiveness && !isLiveIntoSuccessor(B, MO.getReg()));
  eraseBranches(B);
  if (E.Kind == BranchKind::Conditional || E.TBB != Next)
    TII.insertBranch(B, E.TBB, E.FBB == Next ? nullptr : E.FBB, E.Cond,
                     N.BranchLoc);
}

MachineBasicBlock *EditableCFG::finalTarget(MachineBasicBlock *B) {
  MachineBasicBlock *Final = B;
  while (MachineBasicBlock *Further = (*this)[*Final].ReplacedBy)
    Final = Further;
  while (B != Final)
    B = std::exchange((*this)[*B].ReplacedBy, Final);
  return Final;
}

void EditableCFG::eraseRemovedBlocks() {
  // Erasing a block searches every table, so they are set aside meanwhile.
  std::vector<MachineJumpTableEntry> SetAside, *Tables = &SetAside;
  if (MachineJumpTableInfo *Info = MF.getJumpTableInfo())
    Tables = &const_cast<std::vector<MachineJumpTableEntry> &>(
        Info->getJumpTables());
  for (MachineJumpTableEntry &Table : *Tables) {
    for (MachineBasicBlock *&Target : Table.MBBs)
      Target = finalTarget(Target);
    erase_if(Table.MBBs,
             [&](MachineBasicBlock *B) { return (*this)[*B].Removed; });
  }
  Tables->swap(SetAside);
  while ((*this)[MF.back()].Removed)
    MF.back().eraseFromParent();
  Tables->swap(SetAside);
}

void EditableCFG::commit() {
  for (MachineBasicBlock &B : MF)
    if ((*this)[B].Branch.isAnalyzable())
      writeBranches(B);
  eraseRemovedBlocks();
  MF.RenumberBlocks();
  Infos.clear();
}

} // namespace refold
