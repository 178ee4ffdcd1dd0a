// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Removes conditional branches whose outcome is known.
//
//   a: cmp; ja out             a: cmp; ja out       the same test again
//   b: ja out             =>   b:

#include "BranchFolding/FoldingContext.h"
#include "Machine/PhysLiveness.h"
#include "Target/TargetTraits.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

using namespace llvm;

namespace refold {

/// How many instructions are searched for a comparison or a clobber.
static constexpr unsigned Window = 8;

bool branchHasEffect(const FoldingContext &F, MachineBasicBlock &B) {
  return any_of(B.terminators(), [&](const MachineInstr &Branch) {
    return any_of(Branch.all_defs(), [&](const MachineOperand &Def) {
      return Branch.readsRegister(Def.getReg(), &F.TRI);
    });
  });
}

static bool isDeadComputation(const FoldingContext &F, const MachineInstr &MI,
                              const PhysLiveness &Live) {
  if (declineIf(!F.Motion.isMovable(MI) || MI.mayStore(),
                "it does more than produce values"))
    return false;
  return !MI.all_defs().empty() &&
         all_of(MI.all_defs(), [&](const MachineOperand &Def) {
           Register Reg = Def.getReg();
           return require(Reg.isPhysical() && (F.TRI.isConstantPhysReg(Reg) ||
                                               Live.isFree(Reg)),
                          "something reads the result");
         });
}

static void deleteDeadCompare(FoldingContext &F, MachineBasicBlock &B) {
  F.Gate.consider(Rule::DeadCompare, B);
  if (declineIf(clearsRegisters(F.MF), "the clearing looks dead"))
    return;
  PhysLiveness Live(B, B.end());
  SmallVector<MachineInstr *, 8> DebugAfter;
  unsigned Seen = 0;
  for (MachineInstr &MI : make_early_inc_range(reverse(B))) {
    if (dependsOnDebugInfo(MI)) {
      DebugAfter.push_back(&MI);
      continue;
    }
    if (++Seen > Window)
      break;
    if (!isDeadComputation(F, MI, Live) ||
        !F.Gate.admit(Rule::DeadCompare, MI)) {
      Live.stepBackward(MI);
      continue;
    }
    for (MachineInstr *Debug : DebugAfter)
      invalidateLocationWrittenBy(*Debug, MI, F.TRI);
    F.In.Claims.erased(&MI);
    MI.eraseFromParent();
  }
}

void dropBranchAndCompare(FoldingContext &F, MachineBasicBlock &B,
                          MachineBasicBlock &To) {
  F.CFG.dropCondition(B, To);
  if (F.CFG.tracksLiveness() && F.Gate.enabled(Rule::DeadCompare))
    deleteDeadCompare(F, B);
  // The unwinder and the caller, not the code, decide an anchor's live-ins. A
  // long block may come here often, and can do with a list that says too much.
  constexpr unsigned LongBlock = 64;
  if (!EditableCFG::isPinned(B) &&
      hasNItemsOrLess(B.begin(), B.end(), LongBlock,
                      std::not_fn(dependsOnDebugInfo)))
    F.CFG.updateLiveIns(B);
}

/// Whether \p B's body leaves alone what its branch tests.
static bool keepsCondition(const FoldingContext &F, MachineBasicBlock &B) {
  unsigned Seen = 0;
  SmallVector<Register, 4> Tested;
  for (const MachineInstr &MI : reverse(B)) {
    if (dependsOnDebugInfo(MI))
      continue;
    if (MI.isTerminator()) {
      for (const MachineOperand &MO : MI.operands())
        if (MO.isReg() && MO.isUse() && MO.getReg())
          Tested.push_back(MO.getReg());
      continue;
    }
    for (Register Reg : Tested)
      if (declineIf(MI.modifiesRegister(Reg, &F.TRI),
                    "the second branch tests another value"))
        return false;
    if (++Seen > Window || F.Motion.isBarrier(MI))
      return false;
  }
  return true;
}

/// Whether a jump table's address is taken outside the block that uses it.
static bool namesTableEarly(const MachineFunction &MF) {
  const MachineJumpTableInfo *Info = MF.getJumpTableInfo();
  if (!Info)
    return false;
  for (const MachineBasicBlock &B : MF)
    for (const MachineInstr &MI : B.instrs())
      for (const MachineOperand &MO : MI.operands())
        if (MO.isJTI() &&
            none_of(B.terminators(), [](const MachineInstr &Last) {
              return Last.isIndirectBranch();
            }))
          return true;
  return false;
}

/// Where \p B's branch goes when \p B is entered from \p From, if that is
/// known.
static MachineBasicBlock *knownTarget(const FoldingContext &F,
                                      MachineBasicBlock &From,
                                      MachineBasicBlock &B) {
  const BlockInfo &First = F.CFG[From], &Second = F.CFG[B];
  if (First.Branch.Kind != BranchKind::Conditional ||
      First.Branch.TBB == First.Branch.FBB || &From == &B ||
      First.HasHiddenEdges)
    return nullptr;
  std::optional<bool> Same = keepsCondition(F, B)
                                 ? F.CFG.polarity(First.Branch, Second.Branch)
                                 : std::nullopt;
  if (!Same)
    return nullptr;
  if (declineIf(branchHasEffect(F, From),
                "the first branch changed what both test"))
    return nullptr;
  if (!F.NamesTableEarly)
    F.NamesTableEarly = namesTableEarly(F.MF);
  if (declineIf(*F.NamesTableEarly,
                "a table that no jump uses any more is not emitted"))
    return nullptr;
  return (First.Branch.TBB == &B) == *Same ? Second.Branch.TBB
                                           : Second.Branch.FBB;
}

bool removeRepeatedTest(FoldingContext &F, MachineBasicBlock &B) {
  const BlockInfo &N = F.CFG[B];
  if (N.Branch.Kind != BranchKind::Conditional ||
      !F.Gate.enabled(Rule::RepeatedTest) || F.hardensSpeculation())
    return false;
  F.Gate.consider(Rule::RepeatedTest, B);
  if (declineIf(N.HasHiddenEdges || EditableCFG::isPinned(B),
                "the block has ways in or out that its branches do not show"))
    return false;
  if (B.pred_size() == 1) {
    MachineBasicBlock *To = knownTarget(F, **B.pred_begin(), B);
    if (!To || !F.Gate.admit(Rule::RepeatedTest, B))
      return false;
    dropBranchAndCompare(F, B, *To);
    return true;
  }

  if (declineIf(
          !hasEmptyBody(B),
          "the other ways in need the branch, so the whole block is skipped"))
    return false;
  if (declineIf(needsStructuredCFG(F.MF),
                "skipping a loop's header would give the loop a second entry"))
    return false;
  bool Changed = false;
  for (MachineBasicBlock *From : to_vector<8>(B.predecessors())) {
    MachineBasicBlock *To = knownTarget(F, *From, B);
    // Stepping from one bare branch to the next could go round for ever.
    if (!To || (F.CFG[*To].Branch.Kind == BranchKind::Conditional &&
                hasEmptyBody(*To)))
      continue;
    if (F.Gate.admit(Rule::RepeatedTest, B)) {
      F.CFG.redirect(*From, B, *To);
      F.CFG.touch(B);
      Changed = true;
    }
  }
  return Changed;
}

} // namespace refold
