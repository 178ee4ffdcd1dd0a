// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Turns the two pseudo-instructions that assemble a register into copies.
//
//   %d = REG_SEQUENCE %a, lo, %b, hi    =>    undef %d.lo = COPY %a
//                                             %d.hi = COPY %b
//   %d = INSERT_SUBREG %d, %b, hi       =>    %d.hi = COPY %b

#include "Machine/Operands.h"
#include "Machine/RegisterFlags.h"
#include "TwoAddress/Context.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"

using namespace llvm;

namespace refold::twoaddr {

/// \p Last completes the \p Defined lanes of its result. A read of only other
/// lanes would have no definition at all, so it gets an arbitrary one.
static void defineReadLanes(Context &C, MachineInstr &Last,
                            LaneBitmask Defined) {
  Register Result = Last.getOperand(0).getReg();
  if ((C.MRI.getMaxLaneMaskForVReg(Result) & ~Defined).none())
    return;
  SmallVector<unsigned, 4> Missing;
  for (const MachineOperand &Read : C.MRI.use_nodbg_operands(Result)) {
    unsigned SubIdx = Read.getSubReg();
    if (SubIdx && !Read.isUndef() &&
        (C.TRI.getSubRegIndexLaneMask(SubIdx) & Defined).none())
      Missing.push_back(SubIdx);
  }
  sort(Missing);
  Missing.erase(unique(Missing), Missing.end());
  auto After = std::next(MachineBasicBlock::iterator(Last));
  for (unsigned SubIdx : Missing)
    C.Live.inserted(*BuildMI(*Last.getParent(), After, Last.getDebugLoc(),
                             C.TII.get(TargetOpcode::IMPLICIT_DEF))
                         .addDef(Result, {}, SubIdx));
}

void lowerInsertSubreg(Context &C, MachineInstr &MI) {
  C.Live.changed(MI);
  unsigned SubIdx = MI.getOperand(3).getImm();
  bool BaseUndefined = MI.getOperand(1).isUndef();
  removeOperand(MI, 3);
  removeOperand(MI, 1);
  MI.setDesc(C.TII.get(TargetOpcode::COPY));
  MachineOperand &Def = MI.getOperand(0);
  Register Result = Def.getReg();
  substituteRegister(Def, Result, SubIdx, C.TRI);
  if (!BaseUndefined)
    return;
  if (Result.isPhysical()) {
    markDefined(MI, Result, C.TRI);
    return;
  }
  Def.setIsUndef();
  defineReadLanes(C, MI, C.TRI.getSubRegIndexLaneMask(SubIdx));
}

void lowerRegSequence(Context &C, MachineInstr &MI) {
  MachineBasicBlock &MBB = *MI.getParent();
  const MachineOperand &Def = MI.getOperand(0);
  MachineInstr *Last = nullptr;
  LaneBitmask Defined;
  for (unsigned I = 1, E = MI.getNumExplicitOperands(); I < E; I += 2) {
    MachineOperand &Input = MI.getOperand(I);
    if (Input.isUndef())
      continue;
    // An input that comes again lives until then.
    for (unsigned J = I + 2; J < E && Input.isKill(); J += 2) {
      MachineOperand &Later = MI.getOperand(J);
      if (Later.isUndef() || !C.TRI.regsOverlap(Later.getReg(), Input.getReg()))
        continue;
      Input.setIsKill(false);
      if (Later.getReg() == Input.getReg())
        Later.setIsKill();
    }
    unsigned SubIdx = MI.getOperand(I + 1).getImm();
    Last = BuildMI(MBB, MI, MI.getDebugLoc(), C.TII.get(TargetOpcode::COPY))
               .addDef(Def.getReg(), getUndefRegState(!Last), SubIdx)
               .add(Input);
    C.Live.inserted(*Last);
    Defined |= C.TRI.getSubRegIndexLaneMask(SubIdx);
  }

  if (Last) {
    defineReadLanes(C, *Last, Defined);
  } else {
    Last = BuildMI(MBB, MI, MI.getDebugLoc(),
                   C.TII.get(TargetOpcode::IMPLICIT_DEF), Def.getReg());
    C.Live.inserted(*Last);
  }
  if (Def.isDead())
    markDead(*Last, Def.getReg(), C.TRI);
  C.MF.substituteDebugValuesForInst(MI, *Last, 1);
  C.Live.removed(MI);
  MI.eraseFromParent();
}

} // namespace refold::twoaddr
