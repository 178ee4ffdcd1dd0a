// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Check/AttributeRefinement.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace refold::check {

constexpr uint32_t FloatFlags =
    MachineInstr::FmNoNans | MachineInstr::FmNoInfs | MachineInstr::FmNsz |
    MachineInstr::FmArcp | MachineInstr::FmContract | MachineInstr::FmAfn |
    MachineInstr::FmReassoc | MachineInstr::NoFPExcept;
constexpr uint32_t IntegerFlags =
    MachineInstr::NoUWrap | MachineInstr::NoSWrap | MachineInstr::IsExact |
    MachineInstr::NonNeg | MachineInstr::Disjoint | MachineInstr::NoUSWrap;

AttributeRefinement::AttributeRefinement(const FunctionSnapshot &Old,
                                         const FunctionSnapshot &New,
                                         const MachineFunction &MF, Stage At)
    : At(At), PrologueMustLead(At == Stage::BlockPlacement &&
                               !MF.getTarget().getTargetTriple().isX86()),
      MRI(MF.getRegInfo()), OldUnwind(Old, MF), NewUnwind(New, MF),
      StackPointer(MF.getSubtarget()
                       .getTargetLowering()
                       ->getStackPointerRegisterToSaveRestore()) {}

static bool isAsOrdered(const MachineMemOperand &New,
                        const MachineMemOperand &Old) {
  return (New.isVolatile() || !Old.isVolatile()) &&
         isAtLeastOrStrongerThan(New.getMergedOrdering(),
                                 Old.getMergedOrdering());
}

static bool mayDescribe(const MachineMemOperand &New,
                        const MachineMemOperand &Old) {
  return New.getPointerInfo().V.isNull() ||
         (New.getPointerInfo().V == Old.getPointerInfo().V &&
          New.getOffset() == Old.getOffset());
}

static StringRef compareAccesses(const Instr &Old, const Instr &New) {
  // Without memory operands, every pass assumes the worst.
  if (New.Accesses.empty() || (!New.Loads && !New.Stores))
    return {};
  if (Old.Accesses.empty())
    return "an access of unknown kind gained a memory operand";
  for (const MachineMemOperand *Was : Old.Accesses) {
    if (none_of(New.Accesses, [&](auto *Is) { return isAsOrdered(*Is, *Was); }))
      return "an access lost its volatility or its atomic ordering";
    if (!Old.Invariant &&
        none_of(New.Accesses, [&](auto *Is) { return mayDescribe(*Is, *Was); }))
      return "the memory operands do not cover what this path accesses";
  }
  return New.Invariant && !Old.Invariant ? "a load became invariant" : "";
}

/// What tying a use to a def can break without changing any input's value.
static StringRef compareTies(const Instr &Old, const Instr &New) {
  for (auto [Def, Tied] : Old.Ties)
    for (auto [Index, Was] : enumerate(Old.Operands)) {
      if (Index == Tied || !Was.isReg() || !Was.isUse() || !Was.getReg())
        continue;
      const MachineOperand &Is = New.Operands[Index];
      if (Was.isUndef() && Old.Operands[Tied].isUndef() && !Was.isTied() &&
          Was.isIdenticalTo(Old.Operands[Tied]) &&
          !Old.Operands[Def].isEarlyClobber() &&
          Is.getReg() != New.Operands[Tied].getReg())
        return "two reads of one undefined register may now differ";
      if (New.Operands[Def].isEarlyClobber() && !Is.isTied() && !Is.isUndef() &&
          Is.getReg() == New.Operands[Def].getReg() &&
          Was.getReg() != Old.Operands[Def].getReg())
        return "an input shares its register with an early-clobber result";
    }
  return {};
}

bool AttributeRefinement::movesStackPointer(const Instr &I) const {
  return any_of(I.Operands, [&](const MachineOperand &MO) {
    return MO.isReg() && MO.isDef() && MO.getReg() == StackPointer;
  });
}

/// It may be one that this processor lacks, as 32-bit x86 lacks SIL.
bool AttributeRefinement::gainsReservedRegister(const Instr &Old,
                                                const Instr &New) const {
  return any_of(zip(Old.Operands, New.Operands), [&](const auto &Pair) {
    const auto &[Was, Is] = Pair;
    return Is.isReg() && Is.getReg() != Was.getReg() &&
           Is.getReg().isPhysical() && MRI.isReserved(Is.getReg());
  });
}

StringRef AttributeRefinement::compareUnwinding(const Instr &Old,
                                                const Instr &New) const {
  auto Differ = [](std::optional<uint64_t> Was, std::optional<uint64_t> Is) {
    return Was && Is && Was != Is;
  };
  if (!Old.Desc->isCall() && !Old.Desc->isReturn())
    return StackPointer && movesStackPointer(Old) &&
                   Differ(OldUnwind.after(Old).FrameAddress,
                          NewUnwind.after(New).FrameAddress)
               ? "a stack adjustment is parted from its unwind directive"
               : "";

  UnwindState Was = OldUnwind.before(Old), Is = NewUnwind.before(New);
  if (Differ(Was.FrameAddress, Is.FrameAddress) ||
      Differ(Was.SavedRegisters, Is.SavedRegisters))
    return "the unwind state differs";
  // Many targets do not describe epilogues, so paths may disagree at a return.
  if (!Old.Desc->isReturn() && ((Was.FrameAddress && !Is.FrameAddress) ||
                                (Was.SavedRegisters && !Is.SavedRegisters)))
    return "paths with different unwind states reach one call";
  if (PrologueMustLead && !Old.Desc->isReturn() &&
      NewUnwind.precedesItsPrologue(New))
    return "a call is laid out ahead of the prologue that it needs";
  return {};
}

StringRef AttributeRefinement::compare(const Op &OldStep, const Op &NewStep) {
  if (!OldStep.Source || !NewStep.Source)
    return {};
  const Instr &Old = *OldStep.Source, &New = *NewStep.Source;
  // Nothing reads the integer flags once registers are allocated.
  bool Allocated = At == Stage::BranchFolding || At == Stage::BlockPlacement;
  uint32_t Gained = New.Flags & ~Old.Flags;
  if (Gained & FloatFlags)
    return "an instruction gained floating-point flags";
  if (!Allocated && (Gained & IntegerFlags))
    return "an instruction gained flags that can make its result poison";
  if ((Old.Flags & MachineInstr::NoMerge) && Old.Desc->isCall() &&
      Unmergeable.try_emplace(&New, &Old).first->second != &Old)
    return "calls marked nomerge were merged";
  if (Allocated && OldStep.Kind == OpKind::Compute && !OldStep.Decides &&
      gainsReservedRegister(Old, New))
    return "a value moved into a reserved register";

  StringRef Problem = compareAccesses(Old, New);
  if (Problem.empty() && At == Stage::TwoAddress &&
      Old.Operands.size() == New.Operands.size())
    Problem = compareTies(Old, New);
  // A conditional tail call is the source of two steps: this is the branch.
  bool IsTest = OldStep.Decides && OldStep.Does == Effect::None;
  return Problem.empty() && !IsTest ? compareUnwinding(Old, New) : Problem;
}

Finding checkUseLists(const MachineFunction &MF) {
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  unsigned NumPhysical = MF.getSubtarget().getRegisterInfo()->getNumRegs();
  // Sums of addresses are equal when the sets of operands are.
  std::vector<uint64_t> Sums(NumPhysical + MRI.getNumVirtRegs());
  auto Hash = [](const MachineOperand &MO) {
    return mix(1, reinterpret_cast<uintptr_t>(&MO));
  };
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &MI : MBB.instrs())
      for (const MachineOperand &MO : MI.operands())
        if (Register Reg = MO.isReg() ? MO.getReg() : Register())
          Sums[Reg.isVirtual() ? NumPhysical + virtualIndex(Reg) : Reg.id()] +=
              Hash(MO);
  for (unsigned Index = 1; Index != Sums.size(); ++Index) {
    Register Reg = Index < NumPhysical
                       ? Register(Index)
                       : Register::index2VirtReg(Index - NumPhysical);
    for (const MachineOperand &MO : MRI.reg_operands(Reg))
      Sums[Index] -= Hash(MO);
    if (Sums[Index] != 0)
      return VerifyFailure{"a register's use-def list does not match the code"};
  }
  return std::nullopt;
}

} // namespace refold::check
