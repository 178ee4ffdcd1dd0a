// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Copies, commuted inserts and joined rotates, compared bit by bit.

#include "Check/PowerPC/BitState.h"
#include "llvm/CodeGen/LiveRegUnits.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace refold::check::ppc {

/// Whether nothing needs what \p Cell holds after the new instructions.
static bool isDead(const Witness &W, const BitState &State, unsigned Cell) {
  const MachineRegisterInfo &MRI = W.MF.getRegInfo();
  const TargetRegisterInfo &TRI = *MRI.getTargetRegisterInfo();
  const MachineBasicBlock &MBB = *W.New.back()->getParent();
  if (!MRI.tracksLiveness())
    return false;
  LiveRegUnits Live(TRI);
  Live.addLiveOuts(MBB);
  for (auto MI = MBB.instr_rbegin(); &*MI != W.New.back(); ++MI)
    if (!MI->isDebugInstr())
      Live.stepBackward(*MI);
  if (!W.MF.getFrameInfo().isCalleeSavedInfoValid())
    for (const MCPhysReg *Saved = MRI.getCalleeSavedRegs(); *Saved; ++Saved)
      Live.addReg(*Saved);
  return any_of(seq(1U, TRI.getNumRegs()), [&](unsigned Reg) {
    return Live.available(Reg) && State.placeOf(Reg).holds(Cell);
  });
}

static Finding checkCopy(const Witness &W, MCRegister Dest, MCRegister Src,
                         bool Kill) {
  const MachineRegisterInfo &MRI = W.MF.getRegInfo();
  const TargetRegisterInfo &TRI = *MRI.getTargetRegisterInfo();
  BitState Before(W);
  Place To = Before.placeOf(Dest), From = Before.placeOf(Src);
  if (!To.Count || !From.Count)
    return {"it does not know a register", /*Undecided=*/true};
  if (From.Primed)
    Before.write(From, Before.read({From.First, From.Count, From.Width}));

  BitState After = Before;
  for (const MachineInstr *MI : W.New) {
    if (Finding Problem = After.run(*MI); Problem.Reason)
      return Problem;
    // Not even for a moment: a signal handler relies on them.
    for (const MachineOperand &Def : MI->all_defs())
      if (MRI.isReserved(Def.getReg()) && !TRI.regsOverlap(Def.getReg(), Dest))
        return {"a reserved register is written"};
  }

  // SPE keeps a float in r and a double in s, so a copy between them converts.
  Bits Wanted = Before.read(From), Got = After.read(To);
  if ((*TRI.getName(Dest) == 'S') != (*TRI.getName(Src) == 'S'))
    for (uint16_t &Bit : Wanted)
      Bit ^= Converted;
  // Only a general register promises anything beyond the source's width.
  size_t Width = To.isGPR() ? Got.size() : std::min(Got.size(), Wanted.size());
  Wanted.resize(Width, Zero);
  if (ArrayRef(Got).take_front(Width) != ArrayRef(Wanted))
    return {"the destination does not get the source's bits"};
  for (const auto &[Cell, Value] : After.Written)
    if (!To.holds(Cell) && Value != Before.cell(Cell) &&
        !(From.holds(Cell) ? Kill : isDead(W, After, Cell)))
      return {"a live register is changed"};
  return {};
}

void Witness::verifyCopy(MCRegister Dest, MCRegister Src, bool Kill) const {
  report(checkCopy(*this, Dest, Src, Kill));
}

static Finding compareResults(const Witness &W, const MachineInstr &Old,
                              Bits Was, const MachineInstr &New, Bits Is,
                              unsigned Width) {
  if (Was.empty() || Is.empty())
    return UnknownInstr;
  if (W.name(Old).ends_with("_rec") != W.name(New).ends_with("_rec"))
    return {"only one version sets cr0"};
  if (!std::equal(Was.begin(), Was.begin() + Width, Is.begin()))
    return {"the result has other bits"};
  return {};
}

Finding compareInserts(const Witness &W) {
  const MachineInstr &Old = *W.Old.front(), &New = *W.New.front();
  // The result is a word, but 64-bit mode compares the doubleword with zero.
  bool Whole = W.name(Old).contains('8') ||
               (W.MF.getTarget().getTargetTriple().isPPC64() &&
                any_of(Old.implicit_operands(), [&](const MachineOperand &MO) {
                  return W.name(Old).ends_with("_rec") && MO.isReg() &&
                         MO.isDef() && !MO.isDead();
                }));
  BitState State(W);
  Bits Was = State.rotated(Old);
  return compareResults(W, Old, Was, New, State.rotated(New), Whole ? 64 : 32);
}

static Finding checkRotates(const Witness &W) {
  const TargetRegisterInfo *TRI = W.MF.getSubtarget().getRegisterInfo();
  const MachineInstr &Rotate = *W.Old.front();
  Register Reg = Rotate.getOperand(0).getReg();
  BitState With(W), Without(W);
  if (Finding Problem = With.run(Rotate); Problem.Reason)
    return Problem;

  size_t Next = 1;
  for (const MachineInstr *MI = Rotate.getNextNode(); MI;
       MI = MI->getNextNode()) {
    if (MI->isDebugInstr() || is_contained(W.New, MI))
      continue;
    if (Next < W.Old.size() && MI == W.Old[Next]) {
      const MachineInstr &New = *W.New[Next++ - 1];
      if (New.getNextNode() != MI ||
          New.getOperand(0).getReg() != MI->getOperand(0).getReg())
        return {"a reader's result is in another place"};
      Finding Problem = compareResults(W, *MI, With.rotated(*MI), New,
                                       Without.rotated(New), 64);
      if (Problem.Reason)
        return Problem;
    } else if (MI->readsRegister(Reg, TRI)) {
      return {"another instruction reads the rotated value"};
    }
    if (MI->isTerminator() || MI->isInlineAsm())
      break;
    if (MI->killsRegister(Reg, TRI) || MI->modifiesRegister(Reg, TRI))
      return {Next == W.Old.size() ? nullptr : "a reader has another input"};
  }
  return {"the rotated value may leave the block"};
}

void Witness::verifyRotates() const { report(checkRotates(*this)); }

} // namespace refold::check::ppc
