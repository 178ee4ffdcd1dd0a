// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Runs a short arm of a branch on both paths, so that its jump goes.
//
//   a: cmp; je b                   a: r = 0; cmp; je s
//   c: ...; r is dead        =>    c: ...
//   b: r = 0; jmp s

#include "BranchFolding/Hoist/BranchSequence.h"
#include "Machine/Attachments.h"
#include "Machine/PhysLiveness.h"
#include "Target/TargetTraits.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

using namespace llvm;

namespace refold {

static constexpr unsigned MaxSpeculated = 2;

/// Whether \p MI costs a cycle and cannot fault, whatever its inputs.
static bool isHarmless(const FoldingContext &F, const MachineInstr &MI) {
  if (declineIf(!traitsOf(F.MF).isSpeculatable(MI) || hasAttachments(MI),
                "it could fault, or be seen, on the path that skipped it"))
    return false;
  if (!F.Motion.isMovable(MI))
    return false;
  return MI.isMoveImmediate() || MI.isMoveReg() || F.TII.isAsCheapAsAMove(MI) ||
         none_of(MI.all_uses(),
                 [](const MachineOperand &MO) { return MO.readsReg(); });
}

static bool writesOnlyDeadRegisters(ArrayRef<MachineInstr *> Body,
                                    const MachineBasicBlock &OtherSucc) {
  PhysLiveness Live = PhysLiveness::atEntry(OtherSucc);
  for (const MachineInstr *MI : Body)
    for (const MachineOperand &Def : MI->all_defs())
      if (declineIf(!Live.isFree(Def.getReg()),
                    "the other path needs what is there"))
        return false;
  return true;
}

static bool pays(FoldingContext &F, MachineBasicBlock &From,
                 MachineBasicBlock &Succ, const MachineBasicBlock &OtherSucc,
                 unsigned Speculated) {
  MachineBasicBlock &To = *F.CFG[Succ].Branch.TBB;
  // The jump would only move into the branching block.
  if (F.CFG.next(From) == &Succ && F.CFG.next(Succ) != &OtherSucc)
    return false;
  int Saved = F.jumpBytes(Succ, To) + F.branchBytes(From, Succ) -
              F.branchBytes(From, To);
  float MoreExecuted = float(Speculated) * F.edgeFrequency(From, OtherSucc) -
                       F.edgeFrequency(From, Succ);
  // Without a profile the odds are a guess, and such an arm is often the rare
  // case of the common path.
  if (!F.MF.getFunction().hasProfileData())
    return Saved > 0 && F.isCold(From);
  return F.worth(From, float(Saved), MoreExecuted) > 0;
}

static bool speculateSuccessor(FoldingContext &F, MachineBasicBlock &Succ) {
  const BlockInfo &N = F.CFG[Succ];
  if (N.Branch.Kind != BranchKind::Unconditional || Succ.pred_size() != 1 ||
      N.HasHiddenEdges || N.Branch.TBB == F.CFG.next(Succ) ||
      EditableCFG::isPinned(Succ))
    return false;
  MachineBasicBlock &From = **Succ.pred_begin();
  const BranchInfo &Branching = F.CFG[From].Branch;
  if (Branching.Kind != BranchKind::Conditional || F.CFG[From].HasHiddenEdges ||
      Branching.TBB == Branching.FBB)
    return false;
  MachineBasicBlock &OtherSucc =
      Branching.TBB == &Succ ? *Branching.FBB : *Branching.TBB;

  F.Gate.consider(Rule::LiftArm, Succ);
  SmallVector<MachineInstr *, MaxSpeculated> Body;
  for (MachineInstr &MI : make_range(Succ.begin(), Succ.getFirstTerminator())) {
    if (MI.isDebugInstr())
      continue;
    if (Body.size() == MaxSpeculated || !isHarmless(F, MI))
      return false;
    Body.push_back(&MI);
  }
  if (Body.empty() || !pays(F, From, Succ, OtherSucc, Body.size()) ||
      !writesOnlyDeadRegisters(Body, OtherSucc))
    return false;

  BranchSequence Ending(F, From, /*FarCompare=*/true);
  ArrayRef<MachineInstr *> Passed = Ending.fromCompare();
  auto AllRise = [&] {
    return all_of(Body, [&](MachineInstr *MI) {
      return F.Motion.mayHoistAbove(*MI, Passed);
    });
  };
  if (!AllRise()) {
    Passed = Ending.branches();
    if (declineIf(!Ending.mayPartCompareFromBranch() || !AllRise(),
                  "it depends on an instruction it would cross"))
      return false;
  }
  if (!F.Gate.admit(Rule::LiftArm, *Body.front()))
    return false;

  for (MachineInstr *MI : Body) {
    // The other path may still read its inputs.
    MI->clearKillInfo();
    F.Motion.noteHoistAbove(*MI, Passed.front(), From.end());
    F.Motion.noteHoistAbove(*MI, OtherSucc.begin(),
                            OtherSucc.getFirstNonDebugInstr());
    // Its line would seem to run on the other path too.
    MI->setDebugLoc(DebugLoc());
    From.splice(Passed.front(), &Succ, MI);
  }
  F.CFG.updateLiveIns(Succ);
  F.CFG.touch(From);
  F.CFG.touch(Succ);
  return true;
}

bool speculateSuccessors(FoldingContext &F) {
  if (!F.afterPlacement() || !F.CFG.tracksLiveness() ||
      !F.Gate.enabled(Rule::LiftArm) || clearsRegisters(F.MF) ||
      F.hardensSpeculation())
    return false;
  bool Changed = false;
  F.CFG.forEachBlock(
      [&](MachineBasicBlock &B) { Changed |= speculateSuccessor(F, B); });
  return Changed;
}

} // namespace refold
