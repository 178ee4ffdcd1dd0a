// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Hoists, in SSA form, what all successors compute into different registers.
//
//   a: test; je c                  a: %1 = X %0; test; je c
//   b: %1 = X %0; B %1       =>    b: B %1
//   c: %2 = X %0; C %2             c: C %1

#include "BranchFolding/EarlyFolding.h"
#include "BranchFolding/Twins.h"
#include "Machine/Iterations.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

using namespace llvm;

namespace refold {

/// How many more values may be live across one branch.
static constexpr unsigned MaxAddedPressure = 2;

/// The instructions from the branch's comparison to the end of \p B.
static EarlyFolder::Instrs readEnding(const EarlyFolder &F, Block &B) {
  EarlyFolder::Instrs Ending;
  bool FlagsPending = false;
  for (MachineInstr &MI : reverse(B)) {
    if (isAnnotation(MI))
      continue;
    // Legality: nothing goes above a PHI, though a loop counter's branch has
    // no comparison to stop at.
    if (MI.isPHI())
      break;
    if (!MI.isTerminator() && (!FlagsPending || F.Moves.isBarrier(MI) ||
                               Ending.size() == EarlyFolder::Window))
      break;
    // Legality: the operands do not describe all that it does.
    if (MI.isTerminator() && !MI.isBranch())
      return {};
    auto IsPhysical = [](const MachineOperand &MO) {
      return MO.getReg().isPhysical();
    };
    FlagsPending = MI.isTerminator()
                       ? FlagsPending || any_of(MI.all_uses(), IsPhysical)
                       : none_of(MI.all_defs(), IsPhysical);
    Ending.push_back(&MI);
  }
  std::reverse(Ending.begin(), Ending.end());
  return Ending;
}

static bool freesAnInput(const EarlyFolder &F, const MachineInstr &MI,
                         unsigned Copies) {
  return any_of(MI.all_uses(), [&](const MachineOperand &Use) {
    return Use.getReg().isVirtual() &&
           hasNItemsOrLess(F.MRI.use_nodbg_operands(Use.getReg()), Copies);
  });
}

static MachineInstr *const *findTwin(ArrayRef<MachineInstr *> Head,
                                     const MachineInstr &Model) {
  return find_if(Head, [&](const MachineInstr *MI) {
    return MI->getOpcode() == Model.getOpcode() &&
           Model.isIdenticalTo(*MI, MachineInstr::IgnoreVRegDefs);
  });
}

/// One copy of \p Model from each of \p Heads, if all can rise above \p Ending.
static EarlyFolder::Instrs findCopies(const EarlyFolder &F,
                                      const MachineInstr &Model,
                                      ArrayRef<EarlyFolder::Instrs> Heads,
                                      ArrayRef<MachineInstr *> Ending) {
  EarlyFolder::Instrs Copies, Crossed;
  for (const EarlyFolder::Instrs &Head : Heads) {
    auto *Twin = findTwin(Head, Model);
    if (Twin == Head.end() || !F.mayShare(Model, **Twin))
      return {};
    // Legality: a scheduler could then move it above an access that it needs.
    if (mayRunAheadOf(**Twin, *Ending.front()->getParent()))
      return {};
    Crossed.assign(Ending.begin(), Ending.end());
    Crossed.append(Head.begin(), Twin);
    // Legality: on this path it depends on an instruction it would cross.
    if (!F.Moves.mayRiseAbove(**Twin, Crossed))
      return {};
    Copies.push_back(*Twin);
  }
  return Copies;
}

static void hoist(EarlyFolder &F, ArrayRef<MachineInstr *> Copies,
                  MachineInstr &Before) {
  // A value that climbs a ladder of branches gathers uses, so it keeps its
  // name.
  auto *Climber = find_if(Copies, [&](const MachineInstr *MI) {
    return F.NeverKilled.contains(MI->getOperand(0).getReg());
  });
  MachineInstr &Kept = Climber == Copies.end() ? *Copies.front() : **Climber;
  for (MachineInstr *Copy : Copies) {
    if (Copy == &Kept)
      continue;
    absorbTwin(Kept, *Copy);
    Register Old = Copy->getOperand(0).getReg();
    Copy->eraseFromParent();
    F.MRI.clearKillFlags(Old);
    F.MRI.replaceRegWith(Old, Kept.getOperand(0).getReg());
  }
  F.clearKills(Kept);
  Before.getParent()->splice(Before, Kept.getParent(), Kept);
}

bool hoistEarly(EarlyFolder &F, Block &B) {
  if (B.succ_size() < 2)
    return false;
  for (const Block *Arm : B.successors())
    // Legality: another way into the successor would miss the instruction.
    if (Arm->pred_size() != 1 || FlowGraph::isAnchored(*Arm) || Arm == &B)
      return false;

  SmallVector<EarlyFolder::Instrs, 2> Heads;
  for (Block *Arm : B.successors()) {
    Heads.push_back(F.readUntilBarrier(*Arm));
    if (Heads.back().empty())
      return false;
  }
  // Few branches get past this.
  if (none_of(Heads[0], [&](const MachineInstr *MI) {
        return !MI->isTransient() && findTwin(Heads[1], *MI) != Heads[1].end();
      }))
    return false;
  EarlyFolder::Instrs Ending = readEnding(F, B);
  if (Ending.empty())
    return false;

  bool Changed = false;
  unsigned AddedPressure = 0;
  for (MachineInstr *Model : EarlyFolder::Instrs(Heads.front())) {
    // The allocator makes a cheap constant anew wherever that suits it.
    if (!Model->getNumExplicitDefs() ||
        (F.TII.isAsCheapAsAMove(*Model) &&
         F.TII.isTriviallyReMaterializable(*Model)))
      continue;
    EarlyFolder::Instrs Copies = findCopies(F, *Model, Heads, Ending);
    if (Copies.empty())
      continue;
    if (!freesAnInput(F, *Model, Copies.size()) &&
        ++AddedPressure > MaxAddedPressure) {
      F.Gate.missed(Rule::EarlyHoist, *Model,
                    "it would add to register pressure");
      continue;
    }
    if (!F.Gate.admit(Rule::EarlyHoist, *Model))
      continue;
    for (auto [Head, Copy] : zip(Heads, Copies))
      Head.erase(find(Head, Copy));
    hoist(F, Copies, *Ending.front());
    Changed = true;
  }
  return Changed;
}

} // namespace refold
