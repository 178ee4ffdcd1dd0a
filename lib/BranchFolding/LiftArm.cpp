// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Runs a short arm of a branch on both paths, so that its jump goes.
//
//   a: cmp; je b                   a: r = 0; cmp; je s
//   c: ...; r is dead        =>    c: ...
//   b: r = 0; jmp s

#include "BranchFolding/BlockEnding.h"
#include "Machine/Attachments.h"
#include "Target/TargetTraits.h"
#include "llvm/CodeGen/LiveRegUnits.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

using namespace llvm;

namespace refold {

static constexpr unsigned MaxLifted = 2;

/// Whether \p MI costs a cycle and cannot fault, whatever its inputs.
static bool isHarmless(const Folder &F, const MachineInstr &MI) {
  // Legality: it could fault, or be seen, on the path that skipped it.
  if (!traitsOf(F.MF).isSpeculatable(MI) || hasAttachments(MI))
    return false;
  if (!F.Moves.isMovable(MI))
    return false;
  return MI.isMoveImmediate() || MI.isMoveReg() || F.TII.isAsCheapAsAMove(MI) ||
         none_of(MI.all_uses(),
                 [](const MachineOperand &MO) { return MO.readsReg(); });
}

static bool writesOnlyDeadRegisters(const Folder &F,
                                    ArrayRef<MachineInstr *> Body,
                                    const Block &Elsewhere) {
  LiveRegUnits Live(F.TRI);
  Live.addLiveIns(Elsewhere);
  for (const MachineInstr *MI : Body)
    for (const MachineOperand &Def : MI->all_defs()) {
      Register Reg = Def.getReg();
      // Legality: the other path needs what is there.
      if (!Reg.isPhysical() || F.MF.getRegInfo().isReserved(Reg) ||
          !Live.available(Reg))
        return false;
    }
  return true;
}

static bool pays(Folder &F, Block &From, Block &Arm, const Block &Elsewhere,
                 unsigned Lifted) {
  Block &To = *F.Graph[Arm].Out.Taken;
  // The jump would only move into the branching block.
  if (F.Graph.next(From) == &Arm && F.Graph.next(Arm) != &Elsewhere)
    return false;
  int Saved = int(F.Sizes.ofJump(F.distance(Arm, To))) +
              int(F.Sizes.ofConditionalJump(F.distance(From, Arm))) -
              int(F.Sizes.ofConditionalJump(F.distance(From, To)));
  float MoreExecuted = float(Lifted) * F.edgeFrequency(From, Elsewhere) -
                       F.edgeFrequency(From, Arm);
  // Without a profile the odds are a guess. Such an arm is often the rare case
  // of the common path, so the fork is taken to run more, and the arm never.
  constexpr float Caution = 4;
  if (!F.MF.getFunction().hasProfileData())
    MoreExecuted = Caution * float(Lifted) * F.Graph[From].Frequency;
  return F.worth(From, float(Saved), MoreExecuted) > 0;
}

static bool liftArm(Folder &F, Block &Arm) {
  const Node &N = F.Graph[Arm];
  if (N.Out.How != Exit::Goto || Arm.pred_size() != 1 || N.Irregular ||
      N.Out.Taken == F.Graph.next(Arm) || FlowGraph::isAnchored(Arm))
    return false;
  Block &From = **Arm.pred_begin();
  const Exit &Fork = F.Graph[From].Out;
  if (Fork.How != Exit::Branch || F.Graph[From].Irregular ||
      Fork.Taken == Fork.Other)
    return false;
  Block &Elsewhere = Fork.Taken == &Arm ? *Fork.Other : *Fork.Taken;

  SmallVector<MachineInstr *, MaxLifted> Body;
  for (MachineInstr &MI : make_range(Arm.begin(), Arm.getFirstTerminator())) {
    if (MI.isDebugInstr())
      continue;
    if (Body.size() == MaxLifted || !isHarmless(F, MI))
      return false;
    Body.push_back(&MI);
  }
  if (Body.empty() || !pays(F, From, Arm, Elsewhere, Body.size()) ||
      !writesOnlyDeadRegisters(F, Body, Elsewhere))
    return false;

  BlockEnding Ending(F, From, /*FarCompare=*/true);
  ArrayRef<MachineInstr *> Passed = Ending.fromCompare();
  auto AllRise = [&] {
    return all_of(Body, [&](MachineInstr *MI) {
      return F.Moves.mayRiseAbove(*MI, Passed);
    });
  };
  if (!AllRise()) {
    Passed = Ending.branches();
    // Legality: it depends on an instruction it would cross.
    if (!Ending.mayPartCompareFromBranch() || !AllRise())
      return false;
  }
  if (!F.Gate.admit(Rule::LiftArm, *Body.front()))
    return false;

  for (MachineInstr *MI : Body) {
    // The other path may still read its inputs.
    MI->clearKillInfo();
    F.Moves.noteRiseAbove(*MI, Passed.front(), From.end());
    F.Moves.noteRiseAbove(*MI, Elsewhere.begin(),
                          Elsewhere.getFirstNonDebugInstr());
    // Its line would seem to run on the other path too.
    MI->setDebugLoc(DebugLoc());
    From.splice(Passed.front(), &Arm, MI);
  }
  F.Graph.updateLiveIns(Arm);
  F.Graph.touch(Arm);
  return true;
}

bool liftArms(Folder &F) {
  if (!F.afterPlacement() || !F.Graph.tracksLiveness() ||
      !F.Gate.enabled(Rule::LiftArm) || F.clearsRegisters() ||
      F.hardensSpeculation())
    return false;
  bool Changed = false;
  F.Graph.forEachBlock([&](Block &B) { Changed |= liftArm(F, B); });
  return Changed;
}

} // namespace refold
