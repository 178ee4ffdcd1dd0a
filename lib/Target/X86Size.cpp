// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// x86 reports no sizes before encoding, and its headers are not installed. The
// estimate adds up the parts of an encoding from the opcode's name and the
// operands: prefixes, opcode, ModRM, SIB, displacement and immediate.

#include "Target/TargetTraits.h"
#include "llvm/CodeGen/MachineInstr.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace refold {

/// Base, scale, index, displacement and segment.
static constexpr unsigned AddressOperands = 5;

/// Sizes that the operands do not change, by the start of the opcode's name.
static constexpr std::pair<StringLiteral, uint8_t> FixedSizes[] = {
    {"RET", 1},        {"CALL64pcrel", 5}, {"CALLpcrel", 5}, {"TCRETURNdi", 5},
    {"TAILJMPd", 5},   {"JMP_", 2},        {"JCC_", 2},      {"TRAP", 2},
    {"MOV32ImmSE", 3}, {"MOV64ImmSE", 3},  {"CDQ", 1},       {"CQO", 2}};

/// By encoding: rax to rdi, of which the first four have a low byte that needs
/// no prefix, and the base registers that need a longer address.
static constexpr EncodingSet Low = 0xFF, LowBytes = 0x0F, Accumulator = 0x01,
                             NeedSIB = 0x1010, NeedDisplacement = 0x2020;

namespace {

class X86SizeModel : public SizeModel {
public:
  explicit X86SizeModel(const TargetSubtargetInfo &Target)
      : SizeModel(Target), Copies(TRI.getNumRegs() + TRI.getNumRegClasses()) {
    CopyBytes = 2;
    LowRegisters = Low;
    SaveLowBytes = 2;
  }

  unsigned bytes(const MachineInstr &MI) override;
  JumpSize jump(ArrayRef<MachineOperand> Cond) const override {
    return {2, Cond.empty() ? 5U : 6U, 127};
  }
  void shortForms(const MachineInstr &MI,
                  SmallVectorImpl<ShortForm> &Forms) override;

private:
  /// What the opcode alone says.
  struct Form {
    /// Prefixes, opcode and ModRM.
    uint8_t Bytes = 0;
    /// A register from the upper eight would need a prefix.
    bool MayExtend = false;
    uint8_t ImmediateBytes = 0;
    bool HasShortImmediate = false;
    /// With its full immediate, it has a form without ModRM for rax.
    bool FavoursAccumulator = false;
    /// Operand numbers, or -1.
    int8_t Address = -1, Immediate = -1;
  };

  Form formOf(const MachineInstr &MI);
  Form decode(const MachineInstr &MI) const;
  Form formOfCopy(const MachineInstr &MI);
  bool isByte(const MachineOperand &MO) const;
  unsigned addressBytes(const MachineInstr &MI, unsigned First) const;

  DenseMap<unsigned, Form> Known;
  /// By the number of the destination, or of its class after those.
  std::vector<Form> Copies;
};

} // namespace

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

X86SizeModel::Form X86SizeModel::decode(const MachineInstr &MI) const {
  StringRef Name = TII.getName(MI.getOpcode());
  for (auto [Prefix, Bytes] : FixedSizes)
    if (startsWithAny(Name, {Prefix}))
      return {Bytes};

  Form Result;
  bool Vector = false, Wide = needsWidePrefix(Name);
  // A copy goes by its destination.
  ArrayRef<MCOperandInfo> Kinds =
      MI.getDesc().operands().drop_back(MI.isCopy());
  for (unsigned I = 0; I < Kinds.size(); ++I) {
    const MachineOperand &MO = MI.getOperand(I);
    unsigned Kind = Kinds[I].OperandType;
    if (I + AddressOperands <= Kinds.size() &&
        (Kind == MCOI::OPERAND_MEMORY || (I == 1 && Name.starts_with("LEA")))) {
      Result.Address = int8_t(I);
      I += AddressOperands - 1;
    } else if (!MO.isReg() && Kind < MCOI::OPERAND_FIRST_TARGET) {
      Result.Immediate = int8_t(I);
    } else if (MO.isReg() && MO.getReg().isVirtual()) {
      StringRef Class = TRI.getRegClassName(
          MI.getMF()->getRegInfo().getRegClass(MO.getReg()));
      Vector |= !Class.starts_with("GR") && !Class.starts_with("LOW32");
      Wide |= MI.isCopy() && !MO.getSubReg() && Class.starts_with("GR64");
    } else if (MO.isReg() && MO.getReg()) {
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
  Result.FavoursAccumulator =
      Result.Address < 0 && Result.Immediate >= 0 &&
      startsWithAny(Name, {"ADD", "SUB", "AND", "OR", "XOR", "CMP", "TEST"}) &&
      !Vector;
  if (Name == "MOV64ri")
    Result.ImmediateBytes = 8;
  else if (Vector || Name.contains('8'))
    Result.ImmediateBytes = 1;
  else
    Result.ImmediateBytes = Name.contains("16") ? 2 : 4;
  return Result;
}

/// SIB and displacement.
unsigned X86SizeModel::addressBytes(const MachineInstr &MI,
                                    unsigned First) const {
  const MachineOperand &Base = MI.getOperand(First);
  const MachineOperand &Index = MI.getOperand(First + 2);
  const MachineOperand &Offset = MI.getOperand(First + 3);
  if (!Base.isReg() || !Base.getReg().isPhysical())
    return 5;
  if (Base.getReg() == TRI.getProgramCounter())
    return 4;
  EncodingSet Encoding = 1U << (TRI.getEncodingValue(Base.getReg()) & 7);
  unsigned SIB = (Encoding & NeedSIB) || (Index.isReg() && Index.getReg());
  if (!Offset.isImm() || !isInt<8>(Offset.getImm()))
    return SIB + 4;
  return SIB + (Offset.getImm() != 0 || (Encoding & NeedDisplacement));
}

X86SizeModel::Form X86SizeModel::formOfCopy(const MachineInstr &MI) {
  const MachineOperand &To = MI.getOperand(0);
  if (To.getSubReg())
    return decode(MI);
  unsigned Index = To.getReg().id();
  if (To.getReg().isVirtual())
    Index = TRI.getNumRegs() +
            MI.getMF()->getRegInfo().getRegClass(To.getReg())->getID();
  if (!Copies[Index].Bytes)
    Copies[Index] = decode(MI);
  return Copies[Index];
}

X86SizeModel::Form X86SizeModel::formOf(const MachineInstr &MI) {
  if (MI.isCopy())
    return formOfCopy(MI);
  // The form of a target's own instruction does not depend on its operands.
  if (!isTargetSpecificOpcode(MI.getOpcode()))
    return decode(MI);
  auto [Entry, IsNew] = Known.try_emplace(MI.getOpcode());
  if (IsNew)
    Entry->second = decode(MI);
  return Entry->second;
}

unsigned X86SizeModel::bytes(const MachineInstr &MI) {
  if (MI.isMetaInstruction())
    return 0;
  // LLVM allows each statement 15 bytes.
  if (MI.isInlineAsm())
    return TII.getInlineAsmLength(MI.getOperand(0).getSymbolName(),
                                  *MI.getMF()->getTarget().getMCAsmInfo()) /
           5;
  Form F = formOf(MI);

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

bool X86SizeModel::isByte(const MachineOperand &MO) const {
  if (MO.getSubReg())
    return TRI.getSubRegIdxSize(MO.getSubReg()) == 8;
  return MO.getReg().isVirtual() &&
         TRI.getRegSizeInBits(
             *MO.getParent()->getMF()->getRegInfo().getRegClass(MO.getReg())) ==
             8;
}

void X86SizeModel::shortForms(const MachineInstr &MI,
                              SmallVectorImpl<ShortForm> &Forms) {
  if (MI.isMetaInstruction() || MI.isInlineAsm() ||
      (!isTargetSpecificOpcode(MI.getOpcode()) && !MI.isCopy()))
    return;
  Form F = formOf(MI);
  if (F.MayExtend) {
    // A copy that stays needs a prefix; one that goes needs nothing.
    ShortForm NoPrefix{1,
                       MI.isCopy() ? SoftTie::ToEitherOrInSets : SoftTie::None};
    for (const MachineOperand &MO :
         ArrayRef(MI.operands_begin(), MI.getDesc().getNumOperands()))
      if (MO.isReg() && !(MO.isTied() && MO.isUse()))
        NoPrefix.add(MO, isByte(MO) ? LowBytes : Low);
    Forms.push_back(NoPrefix);
  } else if (MI.isCopy()) {
    ShortForm &Gone = Forms.emplace_back(ShortForm{1, SoftTie::ToSecond});
    Gone.add(MI.getOperand(0), AnyRegister);
    Gone.add(MI.getOperand(1), AnyRegister);
  }
  if (F.Address >= 0) {
    const MachineOperand &Index = MI.getOperand(F.Address + 2);
    const MachineOperand &Offset = MI.getOperand(F.Address + 3);
    EncodingSet Longer =
        (Index.isReg() && Index.getReg() ? 0 : NeedSIB) |
        (Offset.isImm() && !Offset.getImm() ? NeedDisplacement : 0);
    if (Longer)
      Forms.emplace_back(ShortForm{1}).add(MI.getOperand(F.Address), ~Longer);
  }
  if (F.FavoursAccumulator) {
    const MachineOperand &Imm = MI.getOperand(F.Immediate);
    if (F.ImmediateBytes == 1 || !F.HasShortImmediate || !Imm.isImm() ||
        !isInt<8>(Imm.getImm()))
      Forms.emplace_back(ShortForm{1}).add(MI.getOperand(0), Accumulator);
  }
}

std::unique_ptr<SizeModel>
createX86SizeModel(const TargetSubtargetInfo &Target) {
  return std::make_unique<X86SizeModel>(Target);
}

} // namespace refold
