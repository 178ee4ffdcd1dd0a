// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Check/OpBuilder.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace llvm;

namespace refold::check {

OpBuilder::OpBuilder(Program &Out, const Locations &Locs,
                     const MachineFunction &MF, Stage At)
    : Out(Out), Locs(Locs), TII(*MF.getSubtarget().getInstrInfo()), At(At) {}

static MachineOperand implicitUse(Register Reg) {
  return MachineOperand::CreateReg(Reg, /*isDef=*/false, /*isImp=*/true);
}

static Effect effectOf(const Instr &I) {
  if (I.opcode() == TargetOpcode::MEMBARRIER)
    return Effect::Ordered;
  // Targets give branches side effects for want of a pattern, not for cause.
  if (I.Desc->isCall() || (I.SideEffects && !I.Desc->isBranch()) ||
      I.opcode() == TargetOpcode::GC_LABEL ||
      I.opcode() == TargetOpcode::ANNOTATION_LABEL)
    return Effect::Unknown;
  if (I.Ordered)
    return Effect::Ordered;
  return I.Stores ? Effect::Store : I.Loads ? Effect::Load : Effect::None;
}

static bool namesVirtualRegister(const Instr &I) {
  return any_of(I.Operands, [](const MachineOperand &MO) {
    return MO.isReg() && MO.getReg().isVirtual();
  });
}

static std::optional<OpKind> kindOf(const Instr &I, Stage At) {
  auto IsDef = [](const MachineOperand &MO) {
    return MO.isReg() && MO.isDef();
  };
  switch (I.opcode()) {
  case TargetOpcode::BUNDLE:
  case TargetOpcode::CFI_INSTRUCTION:
  case TargetOpcode::EH_LABEL:
  case TargetOpcode::JUMP_TABLE_DEBUG_INFO:
    return std::nullopt;
  case TargetOpcode::KILL:
    return namesVirtualRegister(I) ? OpKind::Compute : OpKind::Kill;
  case TargetOpcode::IMPLICIT_DEF:
    return OpKind::Undefine;
  case TargetOpcode::INSERT_SUBREG:
    return OpKind::Insert;
  case TargetOpcode::REG_SEQUENCE:
    return OpKind::Sequence;
  case TargetOpcode::COPY:
    // Between physical registers it may also change bits that have no unit.
    return At == Stage::TwoAddress && namesVirtualRegister(I) &&
                   count_if(I.Operands, IsDef) == 1
               ? OpKind::Copy
               : OpKind::Compute;
  default:
    return OpKind::Compute;
  }
}

std::optional<Op> OpBuilder::instruction(const Instr &I) {
  if (I.Desc->isReturn())
    return exit(I, *I.Desc, I.Operands);
  std::optional<OpKind> Kind = kindOf(I, At);
  if (!Kind)
    return std::nullopt;
  Op Result{&I, I.Operands};
  Result.Kind = *Kind;
  Result.Does = effectOf(I);
  Result.MayRaise = I.MayRaise;
  return Result;
}

/// Implicit inputs form a set, which grows by what the caller relies on.
Op OpBuilder::exit(const Instr &I, const MCInstrDesc &Desc,
                   ArrayRef<MachineOperand> Operands) {
  SmallVector<MachineOperand, 16> Inputs, Implicit;
  for (const MachineOperand &MO : Operands)
    if (!MO.isReg() || !MO.isImplicit() || MO.getReg().isVirtual())
      Inputs.push_back(MO);
    else if (MO.isUse() &&
             !is_contained(Locs.preserved(), MO.getReg().asMCReg()))
      Implicit.push_back(MO);
  sort(Implicit, [](const MachineOperand &A, const MachineOperand &B) {
    return std::pair(A.getReg().id(), A.isUndef()) <
           std::pair(B.getReg().id(), B.isUndef());
  });
  for (auto [Index, MO] : enumerate(Implicit))
    if (Index == 0 || MO.getReg() != Implicit[Index - 1].getReg())
      Inputs.push_back(MO);

  Op Result{&I, {}};
  Result.Function = shapeOf(I, Desc, Inputs, Out.Code, Locs.TRI);
  Result.Kind = OpKind::Exit;
  Result.Does = Effect::Unknown;
  for (MCRegister Reg : Locs.preserved())
    // A return may itself restore saved registers, as ARM's pop does. The link
    // register's value it puts in the program counter.
    if (none_of(Operands, [&](const MachineOperand &MO) {
          return MO.isReg() && MO.isDef() &&
                 (Locs.TRI.regsOverlap(MO.getReg(), Reg) ||
                  (Reg == Locs.TRI.getRARegister() &&
                   MO.getReg() == Locs.TRI.getProgramCounter()));
        }))
      Inputs.push_back(implicitUse(Reg));
  Result.Operands = ArrayRef(Inputs).copy(Out.Storage);
  return Result;
}

Op OpBuilder::test(ArrayRef<const Instr *> Branches, Shape Condition) {
  SmallVector<MachineOperand, 4> Registers;
  for (const Instr *Branch : Branches)
    for (const MachineOperand &MO : Branch->Operands) {
      auto Overlaps = [&](MCPhysReg Reg) {
        return Locs.TRI.regsOverlap(Reg, MO.getReg());
      };
      // A branch that is made anew keeps only the operands that it needs.
      if (!MO.isReg() || !MO.getReg() ||
          (MO.isImplicit() && MO.isUse() &&
           none_of(Branch->Desc->implicit_uses(), Overlaps)))
        continue;
      auto *Same = find_if(Registers, [&](const MachineOperand &Other) {
        return MO.isImplicit() && Other.isIdenticalTo(MO);
      });
      if (Same == Registers.end())
        Registers.push_back(MO);
      else if (MO.isKill())
        Same->setIsKill();
    }
  Op Result{Branches.front(), ArrayRef(Registers).copy(Out.Storage), Condition};
  Result.Decides = true;
  return Result;
}

/// X86 names a conditional tail call after the plain one, and appends the
/// condition to its operands.
static const MCInstrDesc *plainTailCall(const Instr &I,
                                        const TargetInstrInfo &TII) {
  if (!I.Desc->isCall() || !I.Desc->isReturn())
    return nullptr;
  StringRef Name = TII.getName(I.opcode());
  if (!Name.consume_back("cc"))
    return nullptr;
  for (unsigned Opcode = I.opcode(); TII.getName(--Opcode).starts_with(Name);)
    if (TII.getName(Opcode) == Name)
      return &TII.get(Opcode);
  return nullptr;
}

std::optional<OpBuilder::ConditionalExit>
OpBuilder::conditionalExit(const Instr &I) {
  const MCInstrDesc *Plain = plainTailCall(I, TII);
  if (!Plain)
    return std::nullopt;
  ArrayRef<MachineOperand> Declared =
      I.Operands.take_front(I.Desc->getNumOperands());
  ConditionShape Condition =
      shapeOf(Declared.drop_front(Plain->getNumOperands()), TII);

  SmallVector<MachineOperand, 16> Call(
      Declared.take_front(Plain->getNumOperands()));
  SmallVector<MachineOperand, 1> Tested;
  ArrayRef<MachineOperand> Rest = I.Operands.drop_front(Declared.size());
  for (auto [Index, MO] : enumerate(Rest)) {
    bool IsUse = MO.isReg() && MO.isUse();
    // A use and a def in a row only carry a register past the untaken call.
    if (IsUse && Index + 1 != Rest.size() && Rest[Index + 1].isReg() &&
        Rest[Index + 1].isDef() && Rest[Index + 1].getReg() == MO.getReg())
      continue;
    if (IsUse && is_contained(I.Desc->implicit_uses(), MO.getReg()) &&
        !is_contained(Plain->implicit_uses(), MO.getReg()))
      Tested.push_back(MO);
    else
      Call.push_back(MO);
  }
  Op Test{&I, ArrayRef(Tested).copy(Out.Storage), Condition.Test};
  Test.Decides = true;
  return ConditionalExit{Test, exit(I, *Plain, Call), Condition.Reversed};
}

Op OpBuilder::landing() {
  SmallVector<MachineOperand, 2> Delivered;
  for (MCRegister Reg : Locs.delivered())
    Delivered.push_back(MachineOperand::CreateReg(Reg, /*isDef=*/true));
  return Op{nullptr, ArrayRef(Delivered).copy(Out.Storage)};
}

} // namespace refold::check
