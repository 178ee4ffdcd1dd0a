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

const MCCFIInstruction &UnwindStates::directiveOf(const Instr &I) const {
  return MF.getFrameInstructions()[I.Operands[0].getCFIIndex()];
}

std::vector<std::optional<UnwindStates::Rules>>
UnwindStates::statesAtEntries() const {
  std::vector<std::optional<Rules>> AtEntry(Code.Blocks.size());
  AtEntry[0].emplace();
  for (const auto &Directive :
       MF.getTarget().getMCAsmInfo()->getInitialFrameState())
    AtEntry[0]->apply(Directive);

  for (SmallVector<unsigned, 16> Pending{0}; !Pending.empty();) {
    const Block &B = Code.Blocks[Pending.pop_back_val()];
    Rules Current = *AtEntry[Code.indexOf(B)];
    for (const Instr &I : make_filter_range(Code.instrs(B), isDirective))
      Current.apply(directiveOf(I));
    for (BlockId Id : B.Successors) {
      const Block *Successor = Code.find(Id, &B + 1);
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
  return AtEntry;
}

UnwindStates::UnwindStates(const FunctionSnapshot &Code,
                           const MachineFunction &MF)
    : Code(Code), MF(MF) {
  // Without a table to go in, x86 leaves some directives and omits others.
  if (MF.getFrameInstructions().empty() || !MF.needsFrameMoves())
    return;
  FirstDirective = find_if(Code.Instrs, isDirective) - Code.Instrs.begin();
  std::vector<std::optional<Rules>> AtEntry = statesAtEntries();
  Changes.reserve(2 * Code.Blocks.size());
  for (auto [B, Current] : zip(Code.Blocks, AtEntry)) {
    if (!Current)
      continue;
    Changes.emplace_back(B.Begin, Current->summary());
    for (const Instr &I : make_filter_range(Code.instrs(B), isDirective)) {
      Current->apply(directiveOf(I));
      Changes.emplace_back(Code.indexOf(I), Current->summary());
    }
  }
}

UnwindState UnwindStates::at(unsigned Index) const {
  const auto *Next = partition_point(
      Changes, [&](const auto &Change) { return Change.first <= Index; });
  return Next == Changes.begin() ? UnwindState() : std::prev(Next)->second;
}

UnwindState UnwindStates::before(const Instr &I) const {
  return at(Code.indexOf(I));
}

bool UnwindStates::precedesItsPrologue(const Instr &I) const {
  if (Code.indexOf(I) >= FirstDirective)
    return false;
  UnwindState Here = before(I), AtEntry = Changes.front().second;
  return Here.FrameAddress != AtEntry.FrameAddress ||
         Here.SavedRegisters != AtEntry.SavedRegisters;
}

UnwindState UnwindStates::after(const Instr &I) const {
  unsigned Index = Code.indexOf(I);
  const Block &Home = *partition_point(
      Code.Blocks, [&](const Block &B) { return B.End <= Index; });
  while (Index + 1 != Home.End && isDirective(Code.Instrs[Index + 1]))
    ++Index;
  return at(Index);
}

} // namespace refold::check
