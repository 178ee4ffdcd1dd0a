// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Gives each tied use the register of its def.
//
//   %d = SUB killed %s(tied), %x    =>    %d = COPY killed %s
//                                         %d = SUB %d, %x
//
// Two kinds of tie need no copy: an undefined source is renamed to the result,
// and the result of a statepoint is renamed to a source that dies there.

#include "Machine/Operands.h"
#include "Machine/RegisterFlags.h"
#include "TwoAddress/Context.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Function.h"

using namespace llvm;

namespace refold::twoaddr {

SmallVector<Tie, 2> openTies(MachineInstr &MI) {
  SmallVector<Tie, 2> Ties;
  for (unsigned I = 0, E = MI.getNumOperands(); I != E; ++I) {
    const MachineOperand &MO = MI.getOperand(I);
    if (!MO.isReg() || !MO.isTied() || MO.isDef())
      continue;
    // SystemZ's conversion ties "no register" where it keeps no old bits.
    if (!MO.getReg())
      continue;
    Tie T{&MI, MI.findTiedOperandIdx(I), I};
    if (T.def().getReg() != MO.getReg())
      Ties.push_back(T);
  }
  return Ties;
}

static void narrowToSource(Context &C, Register Result, Register Source) {
  if (Result.isVirtual() && Source.isVirtual())
    if (const TargetRegisterClass *Class = C.MRI.getRegClassOrNull(Source))
      C.MRI.constrainRegClass(Result, Class);
}

/// Makes \p Read name what \p Def writes.
static void readResult(MachineOperand &Read, const MachineOperand &Def) {
  Read.setReg(Def.getReg());
  Read.setSubReg(Def.getSubReg());
  Read.setIsKill(false);
}

/// Whether the untied \p Read may name \p Def's register, which it may narrow.
static bool admitsResult(Context &C, const MachineOperand &Read,
                         const MachineOperand &Def) {
  if (Def.getSubReg())
    return false;
  const TargetRegisterClass *Needed = Read.getParent()->getRegClassConstraint(
      Read.getOperandNo(), &C.TII, &C.TRI);
  if (!Needed)
    return true;
  if (Def.getReg().isPhysical())
    return Needed->contains(Def.getReg());
  return C.MRI.constrainRegClass(Def.getReg(), Needed);
}

static bool isReadOf(const MachineOperand &MO, Register Reg) {
  return MO.isReg() && MO.isUse() && MO.getReg() == Reg;
}

static bool reads(const MachineInstr &MI, Register Reg) {
  return any_of(MI.operands(),
                [&](const MachineOperand &MO) { return isReadOf(MO, Reg); });
}

/// Brings the instructions of a bundle into line with its header.
static void renameInsideBundle(const Tie &T, Register Source) {
  MachineInstr &Header = *T.MI;
  if (!Header.isBundledWithSucc())
    return;
  Register Result = T.def().getReg();
  bool CopyIsIntact = Header.isBundle() && !reads(Header, Source);
  for (MachineInstr *Inner = &Header; Inner->isBundledWithSucc();) {
    Inner = Inner->getNextNode();
    takeKill(*Inner, Source);
    for (MachineOperand &MO : Inner->operands()) {
      if (!isReadOf(MO, Source))
        continue;
      unsigned DefIdx;
      if (CopyIsIntact || MO.isUndef() ||
          (Inner->isRegTiedToDefOperand(MO.getOperandNo(), &DefIdx) &&
           Inner->getOperand(DefIdx).getReg() == Result))
        MO.setReg(Result);
      else if (!reads(Header, Source))
        insertOperand(Header, Header.getNumOperands(),
                      MachineOperand::CreateReg(Source, /*isDef=*/false,
                                                /*isImp=*/true));
    }
    // What follows the result's def may see the new value there.
    if (Inner->definesRegister(Result, /*TRI=*/nullptr))
      CopyIsIntact = false;
  }
}

/// An undefined value is arbitrary, but it is one value: all its reads here
/// must go on naming one register.
static void renameUndefSource(Context &C, const Tie &T) {
  Register Source = T.use().getReg();
  unsigned SubIdx = T.use().getSubReg();
  narrowToSource(C, T.def().getReg(), Source);
  readResult(T.use(), T.def());
  if (declineIf(
          T.def().isEarlyClobber(),
          "an early-clobber result shares its register with no other input"))
    return;
  for (MachineOperand &MO : T.MI->operands()) {
    if (!isReadOf(MO, Source) || MO.isTied() || !MO.isUndef())
      continue;
    if (MO.getSubReg() == SubIdx && admitsResult(C, MO, T.def()))
      readResult(MO, T.def());
    else if (MO.getSubReg() && !SubIdx)
      substituteRegister(MO, T.def().getReg(), 0, C.TRI);
  }
}

static unsigned countTiedReads(const MachineInstr &MI, Register Reg) {
  return count_if(MI.operands(), [&](const MachineOperand &MO) {
    return isReadOf(MO, Reg) && MO.isTied();
  });
}

static bool relocateInPlace(Context &C, const Tie &T) {
  Register Source = T.use().getReg(), Result = T.def().getReg();
  if (!Source.isVirtual() || !Result.isVirtual() || T.use().getSubReg())
    return false;
  if (declineIf(!kills(*T.MI, Source),
                "the collector may change the register, so its value must die"))
    return false;
  if (declineIf(countTiedReads(*T.MI, Source) > 1,
                "two results cannot share one register"))
    return false;
  if (declineIf(!C.MRI.hasOneDef(Result),
                "another definition of the result would overwrite the source"))
    return false;
  if (declineIf(count_if(C.MRI.def_operands(Source),
                         [](const MachineOperand &Def) {
                           return !Def.isTied() && !Def.readsReg();
                         }) > 1,
                "a source that is assigned again would overwrite the result"))
    return false;
  if (declineIf(!C.MRI.constrainRegClass(Source, C.MRI.getRegClass(Result)),
                "the one register must suit the readers of both"))
    return false;
  takeKill(*T.MI, Source);
  while (!C.MRI.reg_empty(Result))
    substituteRegister(*C.MRI.reg_instr_begin(Result), Result, Source, 0,
                       C.TRI);
  C.Live.merged(Result, Source);
  C.Claims.renamedTo(Source);
  return true;
}

/// Lets the untied reads of what \p T copied read the copy, so that the source
/// can die before the instruction.
static void switchUntiedReads(Context &C, const Tie &T, Register Source,
                              unsigned SubIdx, bool EarlyClobber) {
  if (declineIf(
          EarlyClobber,
          "an early-clobber result is written before the inputs are read"))
    return;
  for (MachineOperand &MO : T.MI->operands()) {
    if (!isReadOf(MO, Source) || MO.isTied())
      continue;
    if (declineIf(MO.getSubReg() != SubIdx,
                  "the copy holds only the lanes that the tied use read"))
      continue;
    if (declineIf(!admitsResult(C, MO, T.def()),
                  "the operand may need a class that the result cannot have"))
      continue;
    readResult(MO, T.def());
  }
}

/// The copy would overwrite such a register before it is read.
static void rejectReadOfResult(Context &C, const Tie &T) {
  Register Result = T.def().getReg();
  if (!Result.isVirtual() || T.def().getSubReg())
    return;
  for (const MachineOperand &MO : T.MI->operands())
    if (isReadOf(MO, Result) && !MO.isUndef()) {
      const Function &F = C.MF.getFunction();
      F.getContext().diagnose(DiagnosticInfoUnsupported(
          F,
          "refold: an instruction reads its own result's register, which is "
          "tied to another input",
          T.MI->getDebugLoc()));
      return;
    }
}

/// Copies one source into each of the results that \p Ties tie it to.
static void copySource(Context &C, ArrayRef<Tie> Ties) {
  MachineInstr &MI = *Ties.front().MI;
  Register Source = Ties.front().use().getReg();
  bool Killed = takeKill(MI, Source);
  bool EarlyClobber =
      any_of(Ties, [](const Tie &T) { return T.def().isEarlyClobber(); });

  for (const Tie &T : Ties) {
    rejectReadOfResult(C, T);
    MachineOperand &Def = T.def(), &Use = T.use();
    unsigned SubIdx = Use.getSubReg();
    if (!SubIdx && !Def.getSubReg())
      narrowToSource(C, Def.getReg(), Source);
    MachineInstr *Copy =
        BuildMI(*MI.getParent(), MachineBasicBlock::iterator(MI),
                MI.getDebugLoc(), C.TII.get(TargetOpcode::COPY))
            .addDef(Def.getReg(), getUndefRegState(Def.isUndef()),
                    Def.getSubReg())
            .addUse(Source, getUndefRegState(Use.isUndef()), SubIdx);

    readResult(Use, Def);
    Def.setIsUndef(false);
    Use.setIsUndef(false);
    switchUntiedReads(C, T, Source, SubIdx, EarlyClobber);
    renameInsideBundle(T, Source);
    if (Killed && &T == &Ties.back() && !markKilled(MI, Source, C.TRI))
      Copy->getOperand(1).setIsKill();
    C.Live.insertedForTie(*Copy, MI);
  }
}

void lowerTies(Context &C, MachineInstr &MI) {
  SmallVector<Tie, 2> Ties = openTies(MI);
  erase_if(Ties, [&](const Tie &T) {
    if (T.use().isUndef() && !T.def().getSubReg()) {
      Register Source = T.use().getReg();
      renameUndefSource(C, T);
      renameInsideBundle(T, Source);
      return true;
    }
    return MI.getOpcode() == TargetOpcode::STATEPOINT && relocateInPlace(C, T);
  });

  // Gather the ties of each source, which need not be adjacent.
  for (Tie *First = Ties.begin(); First != Ties.end();) {
    Register Source = First->use().getReg();
    Tie *Last = First + 1;
    for (Tie *T = Last; T != Ties.end(); ++T)
      if (T->use().getReg() == Source)
        std::swap(*T, *Last++);
    copySource(C, {First, Last});
    First = Last;
  }
}

} // namespace refold::twoaddr
