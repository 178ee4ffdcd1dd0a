// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A spill and its reload are checked one at a time. They agree because each
// must move the whole register, in the subtarget's one order of elements.

#include "Check/PowerPC/Witness.h"
#include "Support/LLVMCompat.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/PseudoSourceValue.h"

using namespace llvm;

namespace refold::check::ppc {

/// Each moves all that its operand's class keeps in a slot, and nothing else.
static constexpr StringLiteral WholeAccesses[][2] = {
    {"LD", "STD"},
    {"LWZ", "STW"},
    {"LFD", "STFD"},
    {"LFS", "STFS"},
    {"LXV", "STXV"},
    {"LXVD2X", "STXVD2X"},
    {"LVX", "STVX"},
    {"LXVP", "STXVP"},
    {"LXSDX", "STXSDX"},
    {"LXSSPX", "STXSSPX"},
    {"EVLDD", "EVSTDD"},
    {"DFLOADf64", "DFSTOREf64"},
    {"DFLOADf32", "DFSTOREf32"},
    {"SPILLTOVSR_LD", "SPILLTOVSR_ST"}};

static Finding checkAccess(const Witness &W, bool Stores, Register Reg,
                           int Slot, const TargetRegisterClass &RC) {
  const TargetRegisterInfo &TRI = *W.MF.getSubtarget().getRegisterInfo();
  const MachineFrameInfo &Frame = W.MF.getFrameInfo();
  const MachineInstr &MI = *W.New.front();
  StringRef Op = W.name(MI);
  auto Moves = [&](bool Out) {
    return Op.starts_with(Out ? "SPILL_" : "RESTORE_") ||
           any_of(WholeAccesses, [&](auto &Pair) { return Pair[Out] == Op; });
  };
  if (!Moves(Stores))
    return Moves(!Stores) ? Finding{"it goes the wrong way"} : UnknownInstr;

  const MachineOperand &Value = MI.getOperand(0);
  if (Value.getReg() != Reg || Value.getSubReg() || Value.isUndef() ||
      !MI.getOperand(1).isIdenticalTo(MachineOperand::CreateImm(0)) ||
      !MI.getOperand(2).isIdenticalTo(MachineOperand::CreateFI(Slot)))
    return {"it names another register or address"};
  const auto &Moved = *compat::operandClass(W.MF, MI.getOpcode(), 0);
  unsigned Size = TRI.getSpillSize(Moved);
  if (Size != TRI.getSpillSize(RC) || Size > Frame.getObjectSize(Slot) ||
      !all_of(RC, [&](MCPhysReg Member) {
        return Moved.contains(Member) || TRI.isConstantPhysReg(Member);
      }))
    return {"it does not fit the register and the slot"};

  // Before POWER9, only the swapping forms reach all the VSX registers.
  if (Size == 16 && Op.contains('V') && W.MF.getDataLayout().isLittleEndian() &&
      Op.ends_with("D2X") !=
          (W.hasFeature("vsx") && !W.hasFeature("power9-vector") &&
           !W.hasFeature("isa-v31-instructions") &&
           !W.hasFeature("paired-vector-memops")))
    return {"it orders the doublewords unlike the slot's other accesses"};

  const MachineMemOperand *Memory =
      MI.hasOneMemOperand() ? MI.memoperands().front() : nullptr;
  const auto *Object = dyn_cast_or_null<FixedStackPseudoSourceValue>(
      Memory ? Memory->getPseudoValue() : nullptr);
  if (!Object || Object->getFrameIndex() != Slot || Memory->getOffset() != 0 ||
      Memory->getFlags() !=
          (Stores ? MachineMemOperand::MOStore : MachineMemOperand::MOLoad) ||
      Memory->getAlign() > Frame.getObjectAlign(Slot) ||
      (Memory->getSize().hasValue() && Memory->getSize().getValue() < Size))
    return {"its memory operand is untrue"};
  return {};
}

void Witness::verifyStackAccess(bool Stores, Register Reg, int Slot,
                                const TargetRegisterClass &RC) const {
  report(checkAccess(*this, Stores, Reg, Slot, RC));
}

} // namespace refold::check::ppc
