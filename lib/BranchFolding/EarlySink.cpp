// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Sinks, in SSA form, an operation that feeds a PHI from every predecessor. An
// operand that differs takes the result's place in the PHI.
//
//   a: %1 = X %p, %k               a:
//   b: %2 = X %q, %k         =>    b:
//   s: %3 = PHI %1, %2             s: %4 = PHI %p, %q;  %3 = X %4, %k

#include "BranchFolding/EarlyFolding.h"
#include "BranchFolding/Twins.h"
#include "Machine/Iterations.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

using namespace llvm;

namespace refold {
namespace {

struct SinkPlan {
  /// One from each predecessor.
  EarlyFolder::Instrs Copies;
  /// The operand in which they differ, if they do.
  std::optional<unsigned> Differing;
};

} // namespace

static bool canReachEnd(const EarlyFolder &F, MachineInstr &MI) {
  EarlyFolder::Instrs Crossed;
  Block &B = *MI.getParent();
  for (MachineInstr &Other :
       make_range(std::next(Block::iterator(MI)), B.end())) {
    if (isAnnotation(Other) || Other.isUnconditionalBranch())
      continue;
    // Legality: nothing crosses it.
    if (F.Moves.isBarrier(Other) || Crossed.size() == EarlyFolder::Window)
      return false;
    Crossed.push_back(&Other);
  }
  // Legality (true): it depends on an instruction that stays behind.
  return F.Moves.maySinkBelow(MI, Crossed);
}

/// Whether a PHI of the two would need no copy: each dies here, in a register
/// that was written for it.
static bool mayJoin(const EarlyFolder &F, const MachineOperand &A,
                    const MachineOperand &B) {
  auto IsOwn = [&](const MachineOperand &MO) {
    return MO.isReg() && MO.getReg().isVirtual() && !MO.isUndef() &&
           F.MRI.hasOneNonDBGUse(MO.getReg());
  };
  return IsOwn(A) && IsOwn(B) && A.getSubReg() == B.getSubReg() &&
         F.MRI.getRegClass(A.getReg()) == F.MRI.getRegClass(B.getReg());
}

static bool addCopy(const EarlyFolder &F, SinkPlan &Plan, MachineInstr &MI) {
  const MachineInstr &Model = Plan.Copies.empty() ? MI : *Plan.Copies.front();
  if (MI.getOpcode() != Model.getOpcode() ||
      MI.getNumOperands() != Model.getNumOperands() || !F.mayShare(Model, MI))
    return false;
  for (unsigned I = MI.getNumExplicitDefs(); I != MI.getNumOperands(); ++I) {
    if (MI.getOperand(I).isIdenticalTo(Model.getOperand(I)))
      continue;
    // Legality: one PHI stands for one operand. A second would add pressure.
    if (Plan.Differing.value_or(I) != I ||
        !mayJoin(F, Model.getOperand(I), MI.getOperand(I)))
      return false;
    Plan.Differing = I;
  }
  Plan.Copies.push_back(&MI);
  return true;
}

static std::optional<SinkPlan> planSink(const EarlyFolder &F,
                                        MachineInstr &Phi) {
  SinkPlan Plan;
  Register Result = Phi.getOperand(0).getReg();
  // Legality: each predecessor gives its copy up once.
  if (Phi.getNumOperands() != 1 + 2 * Phi.getParent()->pred_size())
    return std::nullopt;
  for (unsigned I = 1; I < Phi.getNumOperands(); I += 2) {
    const MachineOperand &Input = Phi.getOperand(I);
    MachineInstr *Def = F.MRI.getVRegDef(Input.getReg());
    // Legality: the result is needed where it is, or not whole here.
    if (!Def || Def->getParent() != Phi.getOperand(I + 1).getMBB() ||
        Input.getSubReg() || !F.MRI.hasOneNonDBGUse(Input.getReg()) ||
        F.MRI.getRegClass(Input.getReg()) != F.MRI.getRegClass(Result))
      return std::nullopt;
    // Legality: a scheduler could then move it below the next iteration's
    // store.
    if (hasVaryingPointer(*Def))
      return std::nullopt;
    if (!addCopy(F, Plan, *Def))
      return std::nullopt;
  }
  if (!all_of(Plan.Copies,
              [&](MachineInstr *MI) { return canReachEnd(F, *MI); }))
    return std::nullopt;
  return Plan;
}

/// Returns the PHI that takes \p Phi's place, if one does.
static MachineInstr *sink(EarlyFolder &F, MachineInstr &Phi,
                          const SinkPlan &Plan) {
  Block &S = *Phi.getParent();
  MachineInstr &Kept = *Plan.Copies.front();
  MachineInstr *Joined = nullptr;
  if (Plan.Differing) {
    MachineOperand &Input = Kept.getOperand(*Plan.Differing);
    auto Builder = BuildMI(S, Phi, DebugLoc(), F.TII.get(TargetOpcode::PHI),
                           F.MRI.cloneVirtualRegister(Input.getReg()));
    for (MachineInstr *Copy : Plan.Copies)
      Builder.addReg(Copy->getOperand(*Plan.Differing).getReg())
          .addMBB(Copy->getParent());
    Joined = Builder;
    Input.setReg(Builder.getReg(0));
  }
  for (MachineInstr *Copy : Plan.Copies) {
    F.MRI.markUsesInDebugValueAsUndef(Copy->getOperand(0).getReg());
    if (Copy != &Kept) {
      absorbTwin(Kept, *Copy);
      Copy->eraseFromParent();
    }
  }
  S.splice(S.getFirstNonPHI(), Kept.getParent(), Kept);
  Kept.getOperand(0).setReg(Phi.getOperand(0).getReg());
  S.getParent()->substituteDebugValuesForInst(Phi, Kept, 1);
  Phi.eraseFromParent();
  F.clearKills(Kept);
  return Joined;
}

bool sinkEarly(EarlyFolder &F, Block &S) {
  if (S.pred_size() < 2 || S.empty() || !S.front().isPHI() ||
      FlowGraph::isAnchored(S))
    return false;
  for (const Block *From : S.predecessors())
    // The second condition spares loop headers, whose induction variables
    // earlier passes have shaped.
    if (From->succ_size() != 1 || From->getNumber() >= S.getNumber())
      return false;

  bool Changed = false;
  SmallVector<MachineInstr *, 8> Pending(make_pointer_range(S.phis()));
  while (!Pending.empty()) {
    MachineInstr &Phi = *Pending.pop_back_val();
    std::optional<SinkPlan> Plan = planSink(F, Phi);
    if (!Plan || !F.Gate.admit(Rule::EarlySink, *Plan->Copies.front()))
      continue;
    if (MachineInstr *Joined = sink(F, Phi, *Plan))
      Pending.push_back(Joined);
    Changed = true;
  }
  return Changed;
}

} // namespace refold
