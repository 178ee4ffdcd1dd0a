// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// x86 reports no sizes before encoding, and its headers are not installed. The
// estimate adds up the parts of an encoding from the opcode's name and the
// operands: prefixes, opcode, ModRM, SIB, displacement and immediate.

#include "Machine/InstrSize.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace refold {

static constexpr unsigned ShortJumpReach = 127;
static constexpr unsigned CommonInstrBytes = 4;

namespace {

/// What an x86 instruction's operands add to its encoding.
struct X86Operands {
  bool Extended = false; // Names r8-r15 or xmm8 and up.
  bool Vector = false;
  bool HasWideRegister = false;
  unsigned AddressBytes = 0; // SIB and displacement.
  const MachineOperand *Immediate = nullptr;
};

/// Sizes that the operands do not change, by the start of the opcode's name.
struct FixedSize {
  StringLiteral Prefix;
  unsigned Bytes;
};

} // namespace

static constexpr FixedSize X86FixedSizes[] = {
    {"RET", 1},        {"CALL64pcrel", 5}, {"CALLpcrel", 5}, {"TCRETURNdi", 5},
    {"TAILJMPd", 5},   {"JMP_", 2},        {"JCC_", 2},      {"TRAP", 2},
    {"MOV32ImmSE", 3}, {"MOV64ImmSE", 3},  {"CDQ", 1},       {"CQO", 2}};

/// \p First is the base; scale, index and displacement follow it.
static unsigned addressBytes(const MachineInstr &MI, unsigned First,
                             const TargetRegisterInfo &TRI) {
  constexpr unsigned NeedsSIB = 4, NeedsDisplacement = 5;
  const MachineOperand &Base = MI.getOperand(First);
  const MachineOperand &Index = MI.getOperand(First + 2);
  const MachineOperand &Offset = MI.getOperand(First + 3);
  if (!Base.isReg() || !Base.getReg().isPhysical())
    return 5;
  if (!Offset.isImm() && StringRef(TRI.getName(Base.getReg())) == "RIP")
    return 4;
  unsigned Low = TRI.getEncodingValue(Base.getReg()) & 7;
  unsigned SIB = Low == NeedsSIB || (Index.isReg() && Index.getReg());
  if (!Offset.isImm() || !isInt<8>(Offset.getImm()))
    return SIB + 4;
  return SIB + (Offset.getImm() != 0 || Low == NeedsDisplacement);
}

static X86Operands readOperands(const MachineInstr &MI, bool IsLEA,
                                const TargetRegisterInfo &TRI) {
  constexpr unsigned AddressOperands = 5;
  X86Operands Result;
  ArrayRef<MCOperandInfo> Kinds = MI.getDesc().operands();
  unsigned Count = MI.getNumExplicitOperands(), AddressEnd = 0;
  for (unsigned I = 0; I != Count; ++I) {
    const MachineOperand &MO = MI.getOperand(I);
    unsigned Kind = I < Kinds.size() ? Kinds[I].OperandType : 0;
    if (I >= AddressEnd && I + AddressOperands <= Count &&
        (Kind == MCOI::OPERAND_MEMORY || (IsLEA && I == 1))) {
      Result.AddressBytes = addressBytes(MI, I, TRI);
      AddressEnd = I + AddressOperands;
    }
    if (MO.isReg() && MO.getReg().isPhysical()) {
      StringRef Name = TRI.getName(MO.getReg());
      Result.Extended |= TRI.getEncodingValue(MO.getReg()) >= 8 ||
                         Name == "SIL" || Name == "DIL" || Name == "BPL";
      Result.Vector |= Name.drop_front().starts_with("MM");
      if (I >= AddressEnd && Name.size() <= 3 && Name[0] == 'R' &&
          !Name.ends_with("D") && !Name.ends_with("B"))
        Result.HasWideRegister = true;
    } else if (!MO.isReg() && I >= AddressEnd &&
               Kind < MCOI::OPERAND_FIRST_TARGET) {
      Result.Immediate = &MO;
    }
  }
  return Result;
}

static unsigned immediateBytes(const MachineOperand *Immediate, StringRef Name,
                               bool Vector) {
  if (!Immediate)
    return 0;
  if (Name == "MOV64ri")
    return 8;
  if (Vector || Name.contains('8'))
    return 1;
  bool HasShortForm = !Name.starts_with("MOV") && !Name.starts_with("TEST");
  if (HasShortForm && Immediate->isImm() && isInt<8>(Immediate->getImm()))
    return 1;
  return Name.contains("16") ? 2 : 4;
}

static unsigned estimateX86(const MachineInstr &MI, StringRef Name,
                            const TargetRegisterInfo &TRI) {
  for (const FixedSize &Row : X86FixedSizes)
    if (Name.front() == Row.Prefix.front() && Name.starts_with(Row.Prefix))
      return Row.Bytes;

  X86Operands Ops = readOperands(MI, Name.starts_with("LEA"), TRI);
  auto StartsWithAny = [&](std::initializer_list<StringLiteral> Prefixes) {
    return any_of(Prefixes, [&](StringRef P) { return Name.starts_with(P); });
  };
  unsigned Bytes =
      Ops.AddressBytes + immediateBytes(Ops.Immediate, Name, Ops.Vector);
  if (Ops.Vector) {
    bool Unprefixed = MI.isCopy() || Name.contains("PS") || Name == "V_SET0";
    return Bytes + 4 + Ops.Extended - Unprefixed;
  }

  bool WideByDefault =
      StartsWithAny({"PUSH", "POP", "CALL", "JMP", "TAILJMP", "TCRETURN"}) ||
      Name == "MOV32ri64" || Name == "LEA64_32r";
  bool Wide =
      MI.isCopy() ? Ops.HasWideRegister : Name.contains("64") && !WideByDefault;
  bool Escaped = StartsWithAny({"MOVZX", "CMOV", "SETCC", "BT", "BS"}) ||
                 (Name.starts_with("MOVSX") && !Name.ends_with("32")) ||
                 (Name.starts_with("IMUL") && !Ops.Immediate);
  bool HasModRM = !StartsWithAny({"PUSH64r", "PUSH32r", "PUSH64i", "PUSH32i",
                                  "POP", "MOV32ri", "MOV8ri"}) &&
                  Name != "MOV64ri";
  bool Narrow = Name.contains("16") && !Name.ends_with("16");
  return Bytes + 1 + Escaped + HasModRM + Narrow + (Wide || Ops.Extended);
}

InstrSize::InstrSize(const MachineFunction &MF)
    : TII(*MF.getSubtarget().getInstrInfo()),
      TRI(*MF.getSubtarget().getRegisterInfo()),
      IsX86(MF.getTarget().getTargetTriple().isX86()),
      IsThumb(MF.getTarget().getTargetTriple().isThumb()) {}

unsigned InstrSize::of(const MachineInstr &MI) const {
  if (MI.isMetaInstruction())
    return 0;
  if (IsX86)
    return estimateX86(MI, TII.getName(MI.getOpcode()), TRI);
  unsigned Bytes = TII.getInstSizeInBytes(MI);
  // A pseudo-instruction has no size yet, and some targets never give one.
  return Bytes == 0 || Bytes == ~0U ? CommonInstrBytes : Bytes;
}

unsigned InstrSize::ofJump(unsigned Distance) const {
  if (IsX86)
    return Distance <= ShortJumpReach ? 2 : 5;
  return IsThumb ? 2 : CommonInstrBytes;
}

unsigned InstrSize::ofConditionalJump(unsigned Distance) const {
  return ofJump(Distance) + (IsX86 && Distance > ShortJumpReach);
}

} // namespace refold
