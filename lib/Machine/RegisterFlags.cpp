// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Machine/RegisterFlags.h"
#include "Machine/Operands.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"

using namespace llvm;

namespace refold {

using OperandTest = bool (*)(const MachineOperand &);

static bool isRealRead(const MachineOperand &MO) {
  return MO.isReg() && MO.isUse() && !MO.isUndef() && !MO.isDebug();
}

static bool isKilledRead(const MachineOperand &MO) {
  return isRealRead(MO) && MO.isKill();
}

static bool isDeadDef(const MachineOperand &MO) {
  return MO.isReg() && MO.isDead();
}

static bool isPartOf(Register Part, Register Whole,
                     const TargetRegisterInfo &TRI) {
  return Part.isPhysical() && Whole.isPhysical() &&
         TRI.isSubRegister(Whole, Part);
}

static bool superRegisterEnds(const MachineInstr &MI, Register Reg,
                              OperandTest Ends, const TargetRegisterInfo &TRI) {
  return Reg.isPhysical() &&
         any_of(MI.operands(), [&](const MachineOperand &MO) {
           return Ends(MO) && isPartOf(Reg, MO.getReg(), TRI);
         });
}

/// Drops what the end of \p Reg's life implies about its parts. An implicit
/// operand goes whole, unless inline assembly counts it in a group.
static void dropImpliedEnds(MachineInstr &MI, Register Reg, OperandTest Ends,
                            const TargetRegisterInfo &TRI) {
  if (!Reg.isPhysical())
    return;
  for (unsigned At = MI.getNumOperands(); At-- > 0;) {
    MachineOperand &MO = MI.getOperand(At);
    if (!Ends(MO) || !isPartOf(MO.getReg(), Reg, TRI))
      continue;
    bool InAsmGroup = MI.isInlineAsm() && MI.findInlineAsmFlagIdx(At) >= 0;
    if (MO.isImplicit() && !InAsmGroup)
      removeOperand(MI, At);
    else if (MO.isDef())
      MO.setIsDead(false);
    else
      MO.setIsKill(false);
  }
}

static MachineOperand &appendImplicit(MachineInstr &MI, Register Reg,
                                      bool IsDef) {
  unsigned At = MI.getNumOperands();
  insertOperand(MI, At, MachineOperand::CreateReg(Reg, IsDef, /*isImp=*/true));
  return MI.getOperand(At);
}

bool markKilled(MachineInstr &MI, Register Reg, const TargetRegisterInfo &TRI,
                IfAbsent Absent) {
  if (superRegisterEnds(MI, Reg, isKilledRead, TRI))
    return true;
  MachineOperand *Read = find_if(MI.operands(), [&](const MachineOperand &MO) {
    return isRealRead(MO) && MO.getReg() == Reg;
  });
  if (Read == MI.operands_end()) {
    if (Absent == IfAbsent::Fail)
      return false;
    Read = &appendImplicit(MI, Reg, /*IsDef=*/false);
  }
  // A tied physical register lives on as the result.
  if (Read->isKill() || (Reg.isPhysical() && Read->isTied()))
    return true;
  Read->setIsKill();
  dropImpliedEnds(MI, Reg, isKilledRead, TRI);
  return true;
}

bool markDead(MachineInstr &MI, Register Reg, const TargetRegisterInfo &TRI,
              IfAbsent Absent) {
  if (superRegisterEnds(MI, Reg, isDeadDef, TRI))
    return true;
  bool Found = false;
  for (MachineOperand &Def : MI.all_defs())
    if (Def.getReg() == Reg) {
      Def.setIsDead();
      Found = true;
    }
  if (!Found) {
    if (Absent == IfAbsent::Fail)
      return false;
    appendImplicit(MI, Reg, /*IsDef=*/true).setIsDead();
  }
  dropImpliedEnds(MI, Reg, isDeadDef, TRI);
  return true;
}

void markDefined(MachineInstr &MI, Register Reg,
                 const TargetRegisterInfo &TRI) {
  for (const MachineOperand &Def : MI.all_defs())
    if ((Def.getReg() == Reg && !Def.getSubReg()) ||
        isPartOf(Reg, Def.getReg(), TRI))
      return;
  appendImplicit(MI, Reg, /*IsDef=*/true);
}

} // namespace refold
