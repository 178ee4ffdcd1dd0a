// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Machine/Operands.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace llvm;

namespace refold {

/// Positions of a def and the use tied to it.
using TiedPairs = SmallVector<std::pair<unsigned, unsigned>, 4>;

/// LLVM stores a tie as a position, so operands cannot shift while tied.
static TiedPairs untieAll(MachineInstr &MI) {
  TiedPairs Pairs;
  for (const MachineOperand &Use : MI.operands())
    if (Use.isReg() && Use.isUse() && Use.isTied())
      Pairs.emplace_back(MI.findTiedOperandIdx(Use.getOperandNo()),
                         Use.getOperandNo());
  // Only now: a statepoint finds a tie by counting the ones before it.
  for (auto [Def, Use] : Pairs)
    MI.untieRegOperand(Use);
  return Pairs;
}

void insertOperand(MachineInstr &MI, unsigned At, MachineOperand Operand) {
  assert(At <= MI.getNumOperands() && "position out of range");
  if (Operand.isReg() && Operand.isUse() && MI.isDebugInstr())
    Operand.setIsDebug();
  TiedPairs Pairs = untieAll(MI);
  SmallVector<MachineOperand, 8> Tail{Operand};
  Tail.append(MI.operands_begin() + At, MI.operands_end());
  while (MI.getNumOperands() > At)
    MI.removeOperand(MI.getNumOperands() - 1);

  // addOperand() sorts, ties and marks operands as the opcode prescribes.
  // Inline assembly prescribes nothing.
  const MCInstrDesc &Opcode = MI.getDesc();
  MI.setDesc(
      MI.getMF()->getSubtarget().getInstrInfo()->get(TargetOpcode::INLINEASM));
  for (const MachineOperand &Next : Tail)
    MI.addOperand(Next);
  MI.setDesc(Opcode);

  for (auto [Def, Use] : Pairs)
    MI.tieOperands(Def + (Def >= At), Use + (Use >= At));
}

void removeOperand(MachineInstr &MI, unsigned At) {
  assert(At < MI.getNumOperands() && "position out of range");
  TiedPairs Pairs = untieAll(MI);
  MI.removeOperand(At);
  for (auto [Def, Use] : Pairs)
    if (Def != At && Use != At)
      MI.tieOperands(Def - (Def > At), Use - (Use > At));
}

void substituteRegister(MachineOperand &Operand, Register To, unsigned SubIdx,
                        const TargetRegisterInfo &TRI) {
  unsigned Own = Operand.getSubReg();
  if (To.isVirtual()) {
    Operand.setReg(To);
    Operand.setSubReg(TRI.composeSubRegIndices(SubIdx, Own));
    return;
  }
  for (unsigned Index : {SubIdx, Own})
    if (Index)
      To = TRI.getSubReg(To, Index);
  Operand.setReg(To);
  Operand.setSubReg(0);
  // On a def, undef spoke of the other lanes, and there are none now.
  if (Own && Operand.isDef())
    Operand.setIsUndef(false);
}

void substituteRegister(MachineInstr &MI, Register From, Register To,
                        unsigned SubIdx, const TargetRegisterInfo &TRI) {
  for (MachineOperand &Operand : MI.operands())
    if (Operand.isReg() && Operand.getReg() == From)
      substituteRegister(Operand, To, SubIdx, TRI);
}

} // namespace refold
