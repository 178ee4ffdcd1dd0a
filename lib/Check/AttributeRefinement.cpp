// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Check/AttributeRefinement.h"
#include "Support/FunctionOptions.h"
#include "Support/LLVMCompat.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PseudoProbe.h"
#include "llvm/Support/Regex.h"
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
constexpr StringLiteral CannotEncode =
    "a value moved into a register that its instruction cannot name";

AttributeRefinement::AttributeRefinement(const FunctionSnapshot &Old,
                                         const FunctionSnapshot &New,
                                         const MachineFunction &MF, Stage At,
                                         bool Strict, unsigned NumOriginalRegs)
    : OldCode(Old), NewCode(New), MF(MF), NumOriginalRegs(NumOriginalRegs),
      Allocated(At != Stage::TwoAddress), Strict(Strict),
      PrologueMustLead(At == Stage::BlockPlacement &&
                       !MF.getTarget().getTargetTriple().isX86()),
      OldUnwind(Old, MF), NewUnwind(New, MF),
      StackPointer(MF.getSubtarget()
                       .getTargetLowering()
                       ->getStackPointerRegisterToSaveRestore()),
      PartnerOfOld(Old.Instrs.size()), PartnerOfNew(New.Instrs.size()) {}

StringRef AttributeRefinement::compareFlags(const Instr &Old,
                                            const Instr &New) const {
  uint32_t Gained = New.Flags & ~Old.Flags, Lost = Old.Flags & ~New.Flags;
  if (Gained & FloatFlags)
    return "an instruction gained floating-point flags";
  // Nothing reads the integer flags once registers are allocated.
  if (!Allocated && (Gained & IntegerFlags))
    return "an instruction gained flags that can make its result poison";
  if (Strict && (Lost & MachineInstr::NoMerge))
    return "an instruction lost its nomerge flag";
  if (Strict && ((Gained | Lost) &
                 (MachineInstr::FrameSetup | MachineInstr::FrameDestroy)))
    return "an instruction joined or left the prologue or the epilogue";
  return {};
}

/// What \p New says that is not true of the access that \p Old describes.
static StringRef falseClaim(const MachineMemOperand &Old,
                            const MachineMemOperand &New, bool Invariant) {
  using Access = MachineMemOperand;
  if ((Old.isVolatile() && !New.isVolatile()) ||
      !isAtLeastOrStrongerThan(New.getSuccessOrdering(),
                               Old.getSuccessOrdering()) ||
      !isAtLeastOrStrongerThan(New.getFailureOrdering(),
                               Old.getFailureOrdering()))
    return "an access lost its volatility or its atomic ordering";
  if (Old.isAtomic() && New.getSyncScopeID() != Old.getSyncScopeID())
    return "an access changed its synchronisation scope";
  if (New.getAlign() > Old.getAlign())
    return "an access gained alignment";
  if (New.isInvariant() && !Old.isInvariant())
    return "a load became invariant";
  const Access::Flags Promises =
      Access::MONonTemporal | Access::MODereferenceable | Access::MOInvariant;
  auto Gains = [](const MDNode *Was, const MDNode *Is) {
    return Is && Is != Was;
  };
  const AAMDNodes &Had = Old.getAAInfo(), &Has = New.getAAInfo();
  if ((New.getFlags() & ~Old.getFlags() & Promises) ||
      ((New.getFlags() ^ Old.getFlags()) & ~(Promises | Access::MOVolatile)) ||
      Gains(Old.getRanges(), New.getRanges()) ||
      (!Invariant &&
       (Gains(Had.TBAA, Has.TBAA) || Gains(Had.Scope, Has.Scope) ||
        Gains(Had.NoAlias, Has.NoAlias))))
    return "a memory operand gained a promise, or changed its kind";
  LocationSize Was = Old.getSize(), Is = New.getSize();
  bool Covers =
      !Is.hasValue() ||
      (Was.hasValue() && TypeSize::isKnownGE(Is.getValue(), Was.getValue()));
  bool SamePlace = New.getPointerInfo().V.isNull() ||
                   (New.getPointerInfo().V == Old.getPointerInfo().V &&
                    New.getOffset() == Old.getOffset());
  if (!Covers || New.getAddrSpace() != Old.getAddrSpace() ||
      (!Invariant && !SamePlace))
    return "the memory operands do not cover what this path accesses";
  return {};
}

StringRef AttributeRefinement::compareAccesses(const Instr &Old,
                                               const Instr &New) const {
  if (Old.Accesses == New.Accesses)
    return {};
  // Without memory operands most passes assume the worst, but not all.
  if (New.Accesses.empty())
    return Strict && (Old.Ordered || Old.Desc->isPseudo())
               ? "an access lost a memory operand that it needs"
               : "";
  if (Old.Accesses.empty())
    return New.Loads || New.Stores
               ? "an access of unknown kind gained a memory operand"
               : "";
  if (Strict && Old.Accesses.size() != New.Accesses.size())
    return "many passes would read only the first of the memory operands";
  for (auto [Index, Was] : enumerate(Old.Accesses)) {
    StringRef Problem;
    // Stock lists the operands of all the copies.
    for (const MachineMemOperand *Is :
         Strict ? New.Accesses.slice(Index, 1) : New.Accesses) {
      Problem = falseClaim(*Was, *Is, Old.Invariant);
      if (Problem.empty())
        break;
    }
    if (!Problem.empty())
      return Problem;
  }
  return {};
}

/// What tying a use to a def can break without changing any input's value.
StringRef AttributeRefinement::compareTies(const Instr &Old,
                                           const Instr &New) const {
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
      if (New.Operands[Def].isEarlyClobber() && !Is.isTied() &&
          (Strict || !Is.isUndef()) &&
          Is.getReg() == New.Operands[Def].getReg() &&
          Was.getReg() != Old.Operands[Def].getReg())
        return "an input shares its register with an early-clobber result";
    }
  return {};
}

/// Before allocation: an operand that got another register can still encode it.
StringRef AttributeRefinement::compareClasses(const Instr &Old,
                                              const Instr &New) const {
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  auto Fits = [&](Register Reg, const TargetRegisterClass &Class) {
    if (Reg.isPhysical())
      return Class.contains(Reg);
    const TargetRegisterClass *Own = MRI.getRegClassOrNull(Reg);
    return !Own || Class.hasSubClassEq(Own);
  };
  for (auto [Index, Was] : enumerate(Old.Operands)) {
    const MachineOperand &Is = New.Operands[Index];
    // A register beyond those counted comes from replaying a target's hook.
    if (!Is.isReg() || Is.getReg() == Was.getReg() || Is.getSubReg() ||
        Was.getSubReg() || !Was.getReg().isVirtual() ||
        virtualIndex(Was.getReg()) >= NumOriginalRegs)
      continue;
    const TargetRegisterClass *Class =
        compat::operandClass(MF, New.opcode(), Index);
    if (Class && Fits(Was.getReg(), *Class) && !Fits(Is.getReg(), *Class))
      return CannotEncode;
  }
  return {};
}

bool AttributeRefinement::movesStackPointer(const Instr &I) const {
  return Allocated && StackPointer &&
         any_of(I.Operands, [&](const MachineOperand &MO) {
           return MO.isReg() && MO.isDef() && MO.getReg() == StackPointer;
         });
}

StringRef AttributeRefinement::compareRegisters(const Instr &Old,
                                                const Instr &New) const {
  for (auto [Index, Was] : enumerate(Old.Operands)) {
    const MachineOperand &Is = New.Operands[Index];
    if (!Is.isReg() || Is.getReg() == Was.getReg() || !Is.getReg().isPhysical())
      continue;
    // It may be one that this processor lacks, as 32-bit x86 lacks SIL.
    if (MF.getRegInfo().isReserved(Is.getReg()))
      return "a value moved into a reserved register";
    for (unsigned Use = 0; Is.isTied() && Use != New.Desc->getNumOperands();
         ++Use)
      if (int Def = New.Desc->getOperandConstraint(Use, MCOI::TIED_TO);
          Def >= 0 && New.Operands[Def].getReg() != New.Operands[Use].getReg())
        return "tied operands name different registers";
    const TargetRegisterClass *Class =
        compat::operandClass(MF, New.opcode(), Index);
    if (Class && Class->contains(Was.getReg()) && !Class->contains(Is.getReg()))
      return CannotEncode;
  }
  return {};
}

StringRef AttributeRefinement::compareUnwinding(const Instr &Old,
                                                const Instr &New) const {
  auto Differ = [](std::optional<uint64_t> Was, std::optional<uint64_t> Is) {
    return Was && Is && Was != Is;
  };
  if (!Old.Desc->isCall() && !Old.Desc->isReturn()) {
    if (!movesStackPointer(Old))
      return {};
    // A directive that was scheduled apart may come closer.
    std::optional<uint64_t> Described = OldUnwind.after(Old).FrameAddress;
    return Described != OldUnwind.before(Old).FrameAddress &&
                   Differ(Described, NewUnwind.after(New).FrameAddress)
               ? "a stack adjustment is parted from its unwind directive"
               : "";
  }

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

Finding AttributeRefinement::checkAddedJumps() const {
  if (!Strict || !PrologueMustLead)
    return std::nullopt;
  for (const Block &B : NewCode.Blocks) {
    if (B.End != B.Begin + 1)
      continue;
    const Instr &Only = NewCode.Instrs[B.Begin];
    if (NewUnwind.precedesItsPrologue(Only) && !OldCode.find(B.Id))
      return VerifyFailure{
          "a jump is laid out ahead of the prologue that it needs", nullptr,
          &Only};
  }
  return std::nullopt;
}

StringRef AttributeRefinement::whyNotMerged(const Instr &I) const {
  constexpr StringLiteral NoMerge = "calls marked nomerge were merged";
  if (I.Flags & MachineInstr::NoMerge)
    return NoMerge;
  if (!Strict)
    return {};
  if (I.Convergent)
    return "convergent operations were merged";
  if (I.opcode() == TargetOpcode::INLINEASM &&
      Regex("[:=]|/\\*|(^|;)[[:space:]]*\\.", Regex::Newline)
          .match(I.Operands[0].getSymbolName()))
    return "copies of assembly that may define something were merged";
  if ((I.Desc->isCall() || I.Desc->isTrap()) &&
      optionsFor(MF.getFunction()).KeepCallSites)
    return "call sites that were to stay apart were merged";
  if (!I.Desc->isCall())
    return {};
  // The flag is often lost on the way from the IR.
  if (!NeverMerged) {
    NeverMerged.emplace();
    for (const Instruction &Step : instructions(MF.getFunction()))
      if (const auto *Call = dyn_cast<CallBase>(&Step))
        NeverMerged->try_emplace(Call->getCalledOperand(), true)
            .first->second &= Call->cannotMerge();
  }
  for (const MachineOperand &MO : I.Operands)
    if (MO.isGlobal() && NeverMerged->lookup(MO.getGlobal()))
      return NoMerge;
  return {};
}

/// A call's pseudo-probe is kept in its location's discriminator.
std::pair<unsigned, const DILocation *>
AttributeRefinement::probeOf(const Instr &I) const {
  if (!I.Desc->isCall() || !I.Loc ||
      !DILocation::isPseudoProbeDiscriminator(I.Loc->getDiscriminator()) ||
      !MF.getFunction().getParent()->getNamedMetadata(
          PseudoProbeDescMetadataName))
    return {};
  return {I.Loc->getDiscriminator(), I.Loc->getInlinedAt()};
}

/// A conditional tail call is the source of two steps: this is the branch.
static bool isTest(const Op &Step) {
  return Step.Decides && Step.Does == Effect::None;
}

StringRef AttributeRefinement::compareContexts(const Op &OldStep,
                                               const Op &NewStep) {
  if (!Allocated || isTest(OldStep))
    return {};
  const Instr &Old = *OldStep.Source, &New = *NewStep.Source;
  const Instr *&Twin = PartnerOfNew[NewCode.indexOf(New)];
  const Instr *&Copy = PartnerOfOld[OldCode.indexOf(Old)];
  Twin = Twin ? Twin : &Old;
  Copy = Copy ? Copy : &New;
  if (Twin != &Old)
    for (const Instr *I : {Twin, &Old})
      if (StringRef Problem = whyNotMerged(*I); !Problem.empty())
        return Problem;
  if (Twin != &Old && Strict && probeOf(*Twin) != probeOf(Old))
    return "calls that a profile tells apart were merged";
  if (Copy != &New && Strict &&
      (Old.Desc->isNotDuplicable() || Old.PreSymbol || Old.PostSymbol))
    return "an instruction that must be unique was copied";
  return compareUnwinding(Old, New);
}

StringRef AttributeRefinement::compare(const Op &OldStep, const Op &NewStep) {
  if (!OldStep.Source || !NewStep.Source)
    return {};
  const Instr &Old = *OldStep.Source, &New = *NewStep.Source;
  if (Strict && Old.Loc && New.Loc && Old.Loc != New.Loc &&
      Old.Loc->getLine() && New.Loc->getLine() &&
      Old.Loc->getLine() != New.Loc->getLine() &&
      Old.Loc->getScope()->getSubprogram() ==
          New.Loc->getScope()->getSubprogram() &&
      Old.Loc->getFile() == New.Loc->getFile() &&
      Old.Loc->getInlinedAt() == New.Loc->getInlinedAt())
    return "an instruction has another path's source line";
  if (isTest(OldStep))
    return {};
  StringRef Problem = compareFlags(Old, New);
  if (Problem.empty())
    Problem = compareAccesses(Old, New);
  if (Problem.empty() && OldStep.Kind == OpKind::Compute) {
    Problem = Allocated ? compareRegisters(Old, New) : compareClasses(Old, New);
    if (Problem.empty() && !Allocated)
      Problem = compareTies(Old, New);
  }
  return Problem.empty() ? compareContexts(OldStep, NewStep) : Problem;
}

} // namespace refold::check
