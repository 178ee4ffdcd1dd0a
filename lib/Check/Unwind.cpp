// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Check/Unwind.h"
#include "Check/Shape.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCDwarf.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace refold::check {

/// Stand in for a register in rules that are about none.
constexpr unsigned EscapedRule = ~0U, ToggledRule = ~1U;

void UnwindStates::Rules::setSaved(unsigned Reg, std::optional<uint64_t> How) {
  erase_if(Saved, [&](const auto &Rule) { return Rule.first == Reg; });
  if (How)
    Saved.insert(lower_bound(Saved, std::pair(Reg, *How)), {Reg, *How});
}

void UnwindStates::Rules::apply(const MCCFIInstruction &Directive) {
  switch (auto Kind = Directive.getOperation()) {
  case MCCFIInstruction::OpDefCfa:
  case MCCFIInstruction::OpLLVMDefAspaceCfa:
    FrameKnown = true;
    Offset = Directive.getOffset();
    [[fallthrough]];
  case MCCFIInstruction::OpDefCfaRegister:
    Base = Directive.getRegister();
    return;
  case MCCFIInstruction::OpDefCfaOffset:
    Offset = Directive.getOffset();
    return;
  case MCCFIInstruction::OpAdjustCfaOffset:
    Offset += Directive.getOffset();
    return;
  case MCCFIInstruction::OpOffset:
  case MCCFIInstruction::OpRelOffset:
    return setSaved(Directive.getRegister(), mix(Kind, Directive.getOffset()));
  case MCCFIInstruction::OpRegister:
    return setSaved(Directive.getRegister(),
                    mix(Kind, Directive.getRegister2()));
  case MCCFIInstruction::OpUndefined:
    return setSaved(Directive.getRegister(), Kind);
  case MCCFIInstruction::OpRestore:
  case MCCFIInstruction::OpSameValue:
    return setSaved(Directive.getRegister(), std::nullopt);
  case MCCFIInstruction::OpWindowSave:
  case MCCFIInstruction::OpNegateRAState:
    return setSaved(ToggledRule,
                    is_contained(make_first_range(Saved), ToggledRule)
                        ? std::nullopt
                        : std::optional<uint64_t>(Kind));
  case MCCFIInstruction::OpEscape: {
    StringRef Bytes = Directive.getValues();
    if (Bytes.find(dwarf::DW_CFA_def_cfa_expression) == 0)
      Base = hash_value(Bytes);
    else if (Bytes.find(dwarf::DW_CFA_GNU_args_size) != 0)
      setSaved(EscapedRule, hash_value(Bytes));
    return;
  }
  case MCCFIInstruction::OpRestoreState:
    // It goes by layout, not by path.
    FrameKnown = SavedKnown = false;
    return;
  default:
    return;
  }
}

/// Returns whether anything became unknown.
bool UnwindStates::Rules::meet(const Rules &Other) {
  bool LosesFrame = FrameKnown && (!Other.FrameKnown || Base != Other.Base ||
                                   Offset != Other.Offset);
  bool LosesSaved = SavedKnown && (!Other.SavedKnown || Saved != Other.Saved);
  FrameKnown &= !LosesFrame;
  SavedKnown &= !LosesSaved;
  return LosesFrame || LosesSaved;
}

UnwindState UnwindStates::Rules::summary() const {
  UnwindState Result;
  if (FrameKnown)
    Result.FrameAddress = mix(Base + 1, Offset);
  if (SavedKnown) {
    Result.SavedRegisters = 0;
    for (auto [Reg, How] : Saved)
      Result.SavedRegisters = mix(*Result.SavedRegisters + Reg, How);
  }
  return Result;
}

static bool isDirective(const Instr &I) {
  return I.opcode() == TargetOpcode::CFI_INSTRUCTION;
}

void UnwindStates::scan(const Block &B, Rules &Current) {
  UnwindState Summary = Current.summary();
  UnwindState *AfterLast = nullptr;
  for (unsigned Index = B.Begin; Index != B.End; ++Index) {
    const Instr &I = Code.Instrs[Index];
    Before[Index] = Summary;
    if (isDirective(I)) {
      Current.apply(MF.getFrameInstructions()[I.Operands[0].getCFIIndex()]);
      Summary = Current.summary();
    } else {
      AfterLast = &After[Index];
    }
    if (AfterLast)
      *AfterLast = Summary;
  }
}

UnwindStates::UnwindStates(const Image &Code, const MachineFunction &MF)
    : Code(Code), MF(MF) {
  if (MF.getFrameInstructions().empty())
    return;
  Before.resize(Code.Instrs.size());
  After.resize(Code.Instrs.size());
  std::vector<std::optional<Rules>> AtEntry(Code.Blocks.size());
  AtEntry[0].emplace();
  for (const auto &Directive :
       MF.getTarget().getMCAsmInfo()->getInitialFrameState())
    AtEntry[0]->apply(Directive);

  for (SmallVector<unsigned, 16> Pending{0}; !Pending.empty();) {
    const Block &B = Code.Blocks[Pending.pop_back_val()];
    Rules Current = *AtEntry[Code.indexOf(B)];
    scan(B, Current);
    for (BlockId Id : B.Successors) {
      const Block *Successor = Code.find(Id);
      if (!Successor)
        continue;
      std::optional<Rules> &Known = AtEntry[Code.indexOf(*Successor)];
      if (!Known)
        Known = Current;
      else if (!Known->meet(Current))
        continue;
      Pending.push_back(Code.indexOf(*Successor));
    }
  }
}

UnwindState UnwindStates::before(const Instr &I) const {
  return Before.empty() ? UnwindState() : Before[Code.indexOf(I)];
}

UnwindState UnwindStates::after(const Instr &I) const {
  return After.empty() ? UnwindState() : After[Code.indexOf(I)];
}

} // namespace refold::check
