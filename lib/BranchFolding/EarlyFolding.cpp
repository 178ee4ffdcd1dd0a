// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Folding before register allocation, where a register's name is no obstacle.

#include "BranchFolding/EarlyFolding.h"
#include "BranchFolding/Twins.h"
#include "Target/TargetTraits.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace llvm;

namespace refold {

EarlyFolder::EarlyFolder(MachineFunction &MF, RuleGate &Gate)
    : MRI(MF.getRegInfo()), TII(*MF.getSubtarget().getInstrInfo()), Gate(Gate),
      Moves(MF) {}

/// Whether \p MI only makes one virtual register from others.
static bool isPlainValue(const MachineRegisterInfo &MRI,
                         const MachineInstr &MI) {
  // The coalescer and the allocator place these better.
  if (MI.isTransient() || MI.getNumExplicitDefs() != 1 || MI.mayStore())
    return false;
  return all_of(MI.operands(), [&](const MachineOperand &MO) {
    if (!MO.isReg() || !MO.getReg())
      return true;
    if (MO.getReg().isVirtual())
      return MO.isDef() == (MO.getOperandNo() == 0);
    // Legality (true): a physical register would have to live across an edge.
    return MO.getOperandNo() != 0 &&
           (MO.isDef() ? MO.isDead() : MRI.isReserved(MO.getReg()));
  });
}

bool EarlyFolder::mayShare(const MachineInstr &A, const MachineInstr &B) const {
  if (!isPlainValue(MRI, A) || !isPlainValue(MRI, B))
    return false;
  // Legality: every copy must be free to move, and to merge.
  if (!Moves.isMovable(B) || !mayBecomeOne(A, B))
    return false;
  // Matrix registers and the like are configured by passes that count on
  // finding their values where selection left them.
  constexpr unsigned WidestOrdinaryRegister = 32;
  const TargetRegisterClass *Class = MRI.getRegClass(A.getOperand(0).getReg());
  return Class == MRI.getRegClass(B.getOperand(0).getReg()) &&
         TII.isSafeToMoveRegClassDefs(Class) &&
         MRI.getTargetRegisterInfo()->getSpillSize(*Class) <=
             WidestOrdinaryRegister;
}

EarlyFolder::Instrs EarlyFolder::readUntilBarrier(Block &B) const {
  Instrs Head;
  for (MachineInstr &MI : B) {
    if (isAnnotation(MI))
      continue;
    // Legality: nothing crosses it.
    if (Moves.isBarrier(MI) || Head.size() == Window)
      break;
    Head.push_back(&MI);
  }
  return Head;
}

void EarlyFolder::clearKills(MachineInstr &MI) {
  for (const MachineOperand &MO : MI.operands())
    if (MO.isReg() && MO.getReg().isVirtual() &&
        NeverKilled.insert(MO.getReg()).second)
      MRI.clearKillFlags(MO.getReg());
}

bool foldEarly(MachineFunction &MF, RuleGate &Gate) {
  if (MF.size() < 3 || !MF.getRegInfo().isSSA())
    return false;
  // Legality: a block may stand for a set of threads, or a construct that
  // its values cannot leave.
  if (needsStructuredCFG(MF))
    return false;
  EarlyFolder F(MF, Gate);
  bool Changed = false;
  if (Gate.enabled(Rule::EarlyHoist))
    for (Block &B : reverse(MF))
      Changed |= hoistEarly(F, B);
  if (Gate.enabled(Rule::EarlySink))
    for (Block &B : MF)
      Changed |= sinkEarly(F, B);
  if (Gate.enabled(Rule::GuardSharedPhis))
    Changed |= guardSharedPhis(MF, Gate);
  return Changed;
}

} // namespace refold
