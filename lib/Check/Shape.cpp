// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Check/Shape.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace refold::check {

static uint64_t hashConstant(const MachineOperand &MO) {
  if (MO.isImm())
    return mix(MO.getTargetFlags() + 1, MO.getImm());
  if (MO.isGlobal())
    return mix(mix(MO.getTargetFlags() + 1, MO.getOffset()),
               reinterpret_cast<uintptr_t>(MO.getGlobal()));
  // Where branches lead is the business of the control-flow graph.
  return MO.isMBB() || MO.isReg() ? 0 : uint64_t(hash_value(MO));
}

static uint64_t hashMask(const uint32_t *Mask, const TargetRegisterInfo &TRI) {
  size_t Size = MachineOperand::getRegMaskSize(TRI.getNumRegs());
  return xxh3_64bits(
      {reinterpret_cast<const uint8_t *>(Mask), Size * sizeof(*Mask)});
}

/// Whether a convention outside the instruction's encoding fixes the register,
/// as for a call's arguments.
static bool nameMatters(const Instr &I, const MCInstrDesc &Desc, unsigned Index,
                        const MachineOperand &MO,
                        const FunctionSnapshot &Code) {
  if (!MO.getReg().isPhysical() || Index < Desc.getNumOperands())
    return false;
  // Lowering a tie turns a virtual input into the physical output.
  if (Code.NumVirtualRegs != 0 && MO.isUse() && !MO.isImplicit())
    return false;
  return Desc.isCall() || Desc.isReturn() || I.SideEffects ||
         I.opcode() == TargetOpcode::INLINEASM ||
         is_contained(MO.isDef() ? Desc.implicit_defs() : Desc.implicit_uses(),
                      MO.getReg());
}

Shape shapeOf(const Instr &I, const MCInstrDesc &Desc,
              ArrayRef<MachineOperand> Operands, const FunctionSnapshot &Code,
              const TargetRegisterInfo &TRI) {
  Shape Result = mix(Desc.getOpcode() + 1, I.Attachments);
  for (unsigned Index = 0; Index != Operands.size(); ++Index) {
    const MachineOperand &MO = Operands[Index];
    uint64_t Detail;
    if (MO.isReg()) {
      Detail = !MO.getReg() ? 0 : MO.isDef() ? 1 : 2;
      if (nameMatters(I, Desc, Index, MO, Code))
        Detail += uint64_t(MO.getReg().id()) << 2;
    } else if (MO.isRegMask() || MO.isRegLiveOut()) {
      Detail =
          hashMask(MO.isRegMask() ? MO.getRegMask() : MO.getRegLiveOut(), TRI);
    } else if (MO.isMBB() && !Desc.isTerminator()) {
      const Block *Named = Code.find(MO.getMBB());
      Detail = Named && Named->AddressTaken && !Desc.isCall()
                   ? uint64_t(hash_value(MO))
                   : 0;
    } else if (MO.isMetadata() && I.opcode() == TargetOpcode::INLINEASM) {
      // Where an error in it would be reported.
      Detail = 0;
    } else {
      Detail = hashConstant(MO);
    }
    Result = mix(Result + MO.getType(), Detail);
  }
  return Result;
}

static Shape hashCondition(ArrayRef<MachineOperand> Condition) {
  Shape Result = 1;
  for (const MachineOperand &MO : Condition)
    Result = mix(Result + MO.getType(), hashConstant(MO));
  return Result;
}

ConditionShape shapeOf(ArrayRef<MachineOperand> Condition,
                       const TargetInstrInfo &TII) {
  Shape Direct = hashCondition(Condition);
  SmallVector<MachineOperand, 4> Opposite(Condition);
  if (TII.reverseBranchCondition(Opposite))
    return {Direct, false};
  Shape Reverse = hashCondition(Opposite);
  return {std::min(Direct, Reverse), Reverse < Direct};
}

} // namespace refold::check
