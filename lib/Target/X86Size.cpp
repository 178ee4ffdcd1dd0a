// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// x86 reports no sizes before encoding, and its headers are not installed. The
// estimate adds up the parts of an encoding from the opcode's name and the
// operands: prefixes, opcode, ModRM, SIB, displacement and immediate.

#include "Target/X86Size.h"
#include "llvm/CodeGen/MachineInstr.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"

using namespace llvm;

namespace refold {

/// Base, scale, index, displacement and segment.
static constexpr unsigned AddressOperands = 5;

/// Sizes that the operands do not change, by the start of the opcode's name.
static constexpr std::pair<StringLiteral, uint8_t> FixedSizes[] = {
    {"RET", 1},        {"CALL64pcrel", 5}, {"CALLpcrel", 5}, {"TCRETURNdi", 5},
    {"TAILJMPd", 5},   {"JMP_", 2},        {"JCC_", 2},      {"TRAP", 2},
    {"MOV32ImmSE", 3}, {"MOV64ImmSE", 3},  {"CDQ", 1},       {"CQO", 2}};

static bool startsWithAny(StringRef Name,
                          std::initializer_list<StringLiteral> Prefixes) {
  return any_of(Prefixes, [&](StringRef Prefix) {
    return Name.front() == Prefix.front() && Name.starts_with(Prefix);
  });
}

/// Opcode and ModRM of an instruction on general registers, without REX.
static unsigned scalarBytes(StringRef Name, bool HasImmediate) {
  bool Escaped = startsWithAny(Name, {"MOVZX", "CMOV", "SETCC", "BT", "BS"}) ||
                 (Name.starts_with("MOVSX") && !Name.ends_with("32")) ||
                 (Name.starts_with("IMUL") && !HasImmediate);
  bool HasModRM =
      !startsWithAny(Name, {"PUSH64r", "PUSH32r", "PUSH64i", "PUSH32i", "POP",
                            "MOV32ri", "MOV8ri"}) &&
      Name != "MOV64ri";
  bool Narrow = Name.contains("16") && !Name.ends_with("16");
  return 1 + Escaped + HasModRM + Narrow;
}

static bool needsWidePrefix(StringRef Name) {
  return Name.contains("64") &&
         !startsWithAny(Name, {"PUSH", "POP", "CALL", "JMP", "TAILJMP",
                               "TCRETURN", "MOV32ri64", "LEA64_32r"});
}

X86Size::Form X86Size::formOf(const MachineInstr &MI) const {
  StringRef Name = TII.getName(MI.getOpcode());
  for (auto [Prefix, Bytes] : FixedSizes)
    if (startsWithAny(Name, {Prefix}))
      return {Bytes};

  Form Result;
  bool Vector = false, Wide = needsWidePrefix(Name);
  ArrayRef<MCOperandInfo> Kinds = MI.getDesc().operands();
  for (unsigned I = 0; I < Kinds.size(); ++I) {
    const MachineOperand &MO = MI.getOperand(I);
    unsigned Kind = Kinds[I].OperandType;
    if (I + AddressOperands <= Kinds.size() &&
        (Kind == MCOI::OPERAND_MEMORY || (I == 1 && Name.starts_with("LEA")))) {
      Result.Address = int8_t(I);
      I += AddressOperands - 1;
    } else if (!MO.isReg() && Kind < MCOI::OPERAND_FIRST_TARGET) {
      Result.Immediate = int8_t(I);
    } else if (MO.isReg() && MO.getReg().isPhysical()) {
      StringRef Reg = TRI.getName(MO.getReg());
      Vector |= Reg.drop_front().starts_with("MM");
      Wide |= MI.isCopy() && Reg[0] == 'R' && !Reg.ends_with("D") &&
              !Reg.ends_with("B");
    }
  }

  Result.MayExtend = Vector || !Wide;
  if (Vector)
    Result.Bytes =
        MI.isCopy() || Name.contains("PS") || Name == "V_SET0" ? 3 : 4;
  else
    Result.Bytes = scalarBytes(Name, Result.Immediate >= 0) + Wide;
  Result.HasShortImmediate = !startsWithAny(Name, {"MOV", "TEST"});
  if (Name == "MOV64ri")
    Result.ImmediateBytes = 8;
  else if (Vector || Name.contains('8'))
    Result.ImmediateBytes = 1;
  else
    Result.ImmediateBytes = Name.contains("16") ? 2 : 4;
  return Result;
}

/// SIB and displacement.
unsigned X86Size::addressBytes(const MachineInstr &MI, unsigned First) const {
  constexpr unsigned NeedsSIB = 4, NeedsDisplacement = 5;
  const MachineOperand &Base = MI.getOperand(First);
  const MachineOperand &Index = MI.getOperand(First + 2);
  const MachineOperand &Offset = MI.getOperand(First + 3);
  if (!Base.isReg() || !Base.getReg().isPhysical())
    return 5;
  if (Base.getReg() == TRI.getProgramCounter())
    return 4;
  unsigned Low = TRI.getEncodingValue(Base.getReg()) & 7;
  unsigned SIB = Low == NeedsSIB || (Index.isReg() && Index.getReg());
  if (!Offset.isImm() || !isInt<8>(Offset.getImm()))
    return SIB + 4;
  return SIB + (Offset.getImm() != 0 || Low == NeedsDisplacement);
}

unsigned X86Size::of(const MachineInstr &MI) const {
  auto [Entry, IsNew] = Known.try_emplace(MI.getOpcode());
  // The form of a target's own instruction does not depend on its operands.
  if (IsNew || !isTargetSpecificOpcode(MI.getOpcode()))
    Entry->second = formOf(MI);
  const Form &F = Entry->second;

  unsigned Bytes = F.Bytes;
  if (F.Address >= 0)
    Bytes += addressBytes(MI, F.Address);
  if (F.Immediate >= 0) {
    const MachineOperand &MO = MI.getOperand(F.Immediate);
    bool Short = F.HasShortImmediate && MO.isImm() && isInt<8>(MO.getImm());
    Bytes += Short ? 1 : F.ImmediateBytes;
  }
  if (F.MayExtend)
    for (const MachineOperand &MO :
         ArrayRef(MI.operands_begin(), MI.getDesc().getNumOperands()))
      if (MO.isReg() && MO.getReg().isPhysical() &&
          TRI.getEncodingValue(MO.getReg()) >= 8)
        return Bytes + 1;
  return Bytes;
}

} // namespace refold
