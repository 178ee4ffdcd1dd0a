// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Machine/CodeMotionLegality.h"
#include "Machine/LoopVariantPointers.h"
#include "Support/LLVMCompat.h"
#include "Support/Trace.h"
#include "Target/TargetTraits.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace llvm;

namespace refold {

CodeMotionLegality::CodeMotionLegality(const MachineFunction &MF)
    : MF(MF), TII(*MF.getSubtarget().getInstrInfo()),
      TRI(*MF.getSubtarget().getRegisterInfo()), MRI(MF.getRegInfo()),
      PseudosDeclareWrites(traitsOf(MF).PseudosDeclareWrites) {
  Register StackPointer = MF.getSubtarget()
                              .getTargetLowering()
                              ->getStackPointerRegisterToSaveRestore();
  // If the target does not say, it may be any of the reserved registers.
  if (!StackPointer) {
    IsStackPointer = TRI.getReservedRegs(MF);
    return;
  }
  IsStackPointer.resize(TRI.getNumRegs());
  for (MCRegAliasIterator Alias(StackPointer, &TRI, /*IncludeSelf=*/true);
       Alias.isValid(); ++Alias)
    IsStackPointer.set(*Alias);
}

bool CodeMotionLegality::writesStackPointer(const MachineInstr &MI) const {
  for (const MachineOperand &MO : MI.operands())
    if (isStackPointerDef(MO))
      return true;
  return false;
}

bool CodeMotionLegality::isBarrier(const MachineInstr &MI) const {
  const MCInstrDesc &Desc = MI.getDesc();
  if (declineIf(Desc.isCall() || Desc.hasUnmodeledSideEffects() ||
                    Desc.isTerminator() || MI.isInlineAsm() ||
                    MI.isPosition() || MI.isBundled(),
                "its operands do not describe all that it does"))
    return true;
  if (declineIf(MI.getFlag(MachineInstr::FrameSetup) ||
                    MI.getFlag(MachineInstr::FrameDestroy),
                "unwind directives describe it"))
    return true;
  for (const MachineOperand &MO : MI.operands())
    if (declineIf(
            MO.isRegMask() || isStackPointerDef(MO),
            "memory below the stack pointer may be overwritten at any time"))
      return true;
  if (declineIf(
          !Desc.mayStore() &&
              any_of(MI.memoperands(),
                     std::mem_fn(&MachineMemOperand::isStore)) &&
              !Desc.mayLoad(),
          "its description omits an access, as for some AVX-512 extracts"))
    return true;
  // The target vetoes only the ends of a sequence that must stay together.
  return TII.isPredicated(MI) || !compat::targetLetsMove(TII, MI, MF);
}

bool CodeMotionLegality::isMovable(const MachineInstr &MI) const {
  if (declineIf(MI.hasOrderedMemoryRef() || MI.mayRaiseFPException() ||
                    MI.isConvergent(),
                "it is observable, in its order and on its path"))
    return false;
  return !isBarrier(MI) && !MI.isNotDuplicable() &&
         (!MI.isMetaInstruction() || MI.isKill() || MI.isImplicitDef());
}

/// As PowerPC's prefetch has, whose memory operand is a load.
static bool hasUndescribedStore(const MachineInstr &MI) {
  return MI.mayStore() && !MI.memoperands_empty() &&
         none_of(MI.memoperands(), std::mem_fn(&MachineMemOperand::isStore));
}

static bool memoryConflicts(const MachineInstr &MI, const MachineInstr &Other,
                            const TargetInstrInfo &TII) {
  if (!MI.mayLoadOrStore() || MI.isDereferenceableInvariantLoad())
    return false;
  if (declineIf(MI.mayStore() && Other.mayRaiseFPException(),
                "a trap handler may look at memory"))
    return true;
  if (!Other.mayLoadOrStore())
    return false;
  if (declineIf(Other.hasOrderedMemoryRef(),
                "acquire and release accesses order their neighbours too"))
    return true;
  if (!MI.mayStore() && !Other.mayStore())
    return false;
  if (declineIf(hasUndescribedStore(MI) || hasUndescribedStore(Other),
                "mayAlias() would go by the loads alone"))
    return true;
  if (declineIf(shareLoopVariantPointer(MI, Other),
                "mayAlias() would take two iterations' pointers for the same"))
    return !TII.areMemAccessesTriviallyDisjoint(MI, Other);
  return MI.mayAlias(static_cast<AAResults *>(nullptr), Other,
                     /*UseTBAA=*/false);
}

/// AVRtiny expands even loads and stores that are real on other AVR cores.
static bool mayHideWrites(const MachineInstr &MI) {
  return (MI.isPseudo() || MI.isCopy() || MI.mayLoadOrStore()) &&
         !MI.isMetaInstruction();
}

/// Whether crossing is wrong if pseudo-instructions overwrite the status
/// registers, which are those that opcodes name implicitly.
bool CodeMotionLegality::hiddenWriteConflicts(const MachineInstr &MI,
                                              Crossed Others, Direction Way) {
  auto UsesStatus = [](const MachineInstr *Any) {
    return !Any->getDesc().implicit_uses().empty() ||
           !Any->getDesc().implicit_defs().empty();
  };
  if (UsesStatus(&MI) &&
      any_of(Others, [](const MachineInstr *X) { return mayHideWrites(*X); }))
    return true;
  if (!mayHideWrites(MI))
    return false;
  if (Way == Direction::Down)
    return any_of(Others, UsesStatus);
  SmallVector<MCPhysReg, 4> Rewritten;
  for (const MachineInstr *Other : Others) {
    for (MCPhysReg Read : Other->getDesc().implicit_uses())
      if (!is_contained(Rewritten, Read))
        return true;
    append_range(Rewritten, Other->getDesc().implicit_defs());
  }
  return false;
}

bool CodeMotionLegality::mayCross(const MachineInstr &MI, Crossed Others,
                                  Direction Way) const {
  if (declineIf(!PseudosDeclareWrites && hiddenWriteConflicts(MI, Others, Way),
                "M68k's COPY, for one, expands to a move that sets the flags"))
    return false;
  for (const MachineOperand &Mine : MI.operands()) {
    if (!Mine.isReg() || !Mine.getReg())
      continue;
    Register Reg = Mine.getReg();
    if (declineIf(
            Mine.isImplicit() && Reg.isPhysical() && MRI.isReserved(Reg) &&
                !MI.getDesc().mayRaiseFPException() &&
                any_of(Others, std::mem_fn(&MachineInstr::mayRaiseFPException)),
            "it may be the floating-point status, which RISC-V's arithmetic "
            "writes without saying so"))
      return false;
    if (Reg.isPhysical() && TRI.isConstantPhysReg(Reg))
      continue;
    // Reserved registers have no liveness, so their dead flags mean nothing.
    bool Scratch = Mine.isDef() && Mine.isDead() && Reg.isPhysical() &&
                   !MRI.isReserved(Reg);

    for (const MachineInstr *Other : Others) {
      bool Overwritten = false;
      for (const MachineOperand &Theirs : Other->operands()) {
        if (!Theirs.isReg() || !Theirs.getReg() ||
            (Mine.isUse() && Theirs.isUse()) ||
            !TRI.regsOverlap(Reg, Theirs.getReg()))
          continue;
        if (declineIf(Mine.isUse() || Theirs.isUse(),
                      "one of the two would read another value"))
          return false;
        if (declineIf(!Scratch || (Way == Direction::Down && !Theirs.isDead()),
                      "the wrong write would be the last one"))
          return false;
        Overwritten |= Theirs.getReg() == Reg;
      }
      // Later readers see that write, whatever rose above it.
      if (Overwritten && Way == Direction::Up)
        break;
    }
  }
  return require(none_of(Others,
                         [&](const MachineInstr *Other) {
                           return memoryConflicts(MI, *Other, TII);
                         }),
                 "a load or store would see or leave other memory");
}

bool CodeMotionLegality::mayHoistAbove(const MachineInstr &MI,
                                       Crossed Others) const {
  return mayCross(MI, Others, Direction::Up);
}

bool CodeMotionLegality::maySinkBelow(const MachineInstr &MI,
                                      Crossed Others) const {
  return mayCross(MI, Others, Direction::Down);
}

static void clearKillsReadBy(MachineInstr &Earlier, const MachineInstr &Later,
                             const TargetRegisterInfo &TRI) {
  for (MachineOperand &Use : Earlier.all_uses())
    if (Use.isKill() && Later.readsRegister(Use.getReg(), &TRI))
      Use.setIsKill(false);
}

void CodeMotionLegality::noteHoistAbove(MachineInstr &MI, Position From,
                                        Position To) const {
  for (MachineInstr &Other : make_range(From, To))
    if (Other.isDebugInstr())
      invalidateLocationWrittenBy(Other, MI, TRI);
    else
      clearKillsReadBy(MI, Other, TRI);
}

void CodeMotionLegality::noteSinkBelow(MachineInstr &MI, Position From,
                                       Position To) const {
  for (MachineInstr &Other : make_range(From, To))
    if (Other.isDebugInstr())
      invalidateLocationWrittenBy(Other, MI, TRI);
    else
      clearKillsReadBy(Other, MI, TRI);
}

} // namespace refold
