// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Machine/FrameState.h"
#include "Machine/InstrEquivalence.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCDwarf.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace refold {

static const MCCFIInstruction &directiveOf(const MachineInstr &MI) {
  return MI.getMF()->getFrameInstructions()[MI.getOperand(0).getCFIIndex()];
}

/// How far an x86 instruction lowers the stack pointer. Other targets set aside
/// room for arguments in the prologue, so that their depth rarely varies.
static std::optional<int64_t> bytesPushed(const MachineInstr &MI) {
  const MachineFunction &MF = *MI.getMF();
  const Triple &Target = MF.getTarget().getTargetTriple();
  if (!Target.isX86())
    return std::nullopt;
  StringRef Name = MF.getSubtarget().getInstrInfo()->getName(MI.getOpcode());
  int64_t Sign = 1;
  if (Name.starts_with("POP") || Name.starts_with("ADD"))
    Sign = -1;
  if (Name.consume_front("PUSH") || Name.consume_front("POP")) {
    if (Name.starts_with("64") || Name.starts_with("32"))
      return Sign * (Name.starts_with("64") ? 8 : 4);
  } else if ((Name.starts_with("ADD") || Name.starts_with("SUB")) &&
             Name.contains("ri") && MI.getOperand(2).isImm()) {
    return Sign * MI.getOperand(2).getImm();
  }
  return std::nullopt;
}

/// Other functions have all of their directives only under -g.
static bool alwaysHasDirectives(const MachineFunction &MF) {
  return MF.getFunction().needsUnwindTableEntry() &&
         MF.getTarget().getMCAsmInfo()->getExceptionHandlingType() ==
             ExceptionHandling::DwarfCFI;
}

static void step(FrameState &State, const MachineInstr &MI,
                 const CodeMotionLegality &Motion) {
  if (MI.isCFIInstruction()) {
    if (!alwaysHasDirectives(*MI.getMF()))
      return;
    const MCCFIInstruction &CFI = directiveOf(MI);
    if (CFI.getOperation() == MCCFIInstruction::OpAdjustCfaOffset)
      State.CFAOffset += CFI.getOffset();
    else if (CFI.getOperation() == MCCFIInstruction::OpDefCfaOffset ||
             CFI.getOperation() == MCCFIInstruction::OpDefCfa)
      State.CFAOffset = CFI.getOffset();
    return;
  }
  if (MI.isDebugInstr() || MI.isCall())
    return;
  if (MI.getFlag(MachineInstr::FrameSetup) ||
      MI.getFlag(MachineInstr::FrameDestroy)) {
    State.Shape += equivalenceHash(MI);
  } else if (Motion.writesStackPointer(MI)) {
    if (std::optional<int64_t> Bytes = bytesPushed(MI))
      State.Depth += *Bytes;
    else
      State.Shape += equivalenceHash(MI);
  }
}

FrameState FrameStates::across(const MachineBasicBlock &B) const {
  FrameState State = AtStart.lookup(&B);
  for (const MachineInstr &MI : B)
    step(State, MI, Motion);
  return State;
}

/// Valid code agrees wherever paths join, so any one path tells.
void FrameStates::findStart(const MachineBasicBlock &B) {
  AtStart.try_emplace(&B.getParent()->front());
  df_iterator_default_set<const MachineBasicBlock *, 16> Searched;
  SmallVector<const MachineBasicBlock *, 16> Known;
  for (const MachineBasicBlock *From : inverse_depth_first_ext(&B, Searched))
    if (AtStart.count(From)) {
      Known.push_back(From);
      break;
    }
  // Settling all that was searched keeps the searches linear together.
  while (!Known.empty()) {
    const MachineBasicBlock &From = *Known.pop_back_val();
    FrameState State = across(From);
    for (const MachineBasicBlock *To : From.successors())
      if (AtStart.try_emplace(To, State).second && Searched.count(To))
        Known.push_back(To);
  }
}

std::optional<FrameState> FrameStates::atEnd(const MachineBasicBlock &Exit) {
  auto [Entry, IsNew] = AtExit.try_emplace(&Exit);
  if (!IsNew)
    return Entry->second;
  if (!AtStart.count(&Exit))
    findStart(Exit);
  if (AtStart.count(&Exit))
    Entry->second = across(Exit);
  return Entry->second;
}

SmallVector<MachineInstr *, 4> cfiBefore(MachineBasicBlock &B,
                                         MachineBasicBlock::iterator At) {
  SmallVector<MachineInstr *, 4> Directives;
  while (At != B.begin() && dependsOnDebugInfo(*std::prev(At)))
    if ((--At)->isCFIInstruction())
      Directives.push_back(&*At);
  return Directives;
}

static bool sameDirective(const MCCFIInstruction &A,
                          const MCCFIInstruction &B) {
  if (&A == &B)
    return true;
  if (A.getOperation() != B.getOperation())
    return false;
  switch (A.getOperation()) {
  case MCCFIInstruction::OpDefCfaOffset:
  case MCCFIInstruction::OpAdjustCfaOffset:
  case MCCFIInstruction::OpGnuArgsSize:
    return A.getOffset() == B.getOffset();
  case MCCFIInstruction::OpDefCfa:
  case MCCFIInstruction::OpOffset:
  case MCCFIInstruction::OpRelOffset:
    return A.getRegister() == B.getRegister() && A.getOffset() == B.getOffset();
  case MCCFIInstruction::OpDefCfaRegister:
  case MCCFIInstruction::OpRestore:
  case MCCFIInstruction::OpSameValue:
  case MCCFIInstruction::OpUndefined:
    return A.getRegister() == B.getRegister();
  case MCCFIInstruction::OpRegister:
    return A.getRegister() == B.getRegister() &&
           A.getRegister2() == B.getRegister2();
  case MCCFIInstruction::OpEscape:
    return A.getValues() == B.getValues();
  case MCCFIInstruction::OpNegateRAState:
  case MCCFIInstruction::OpWindowSave:
    return true;
  default:
    return false;
  }
}

bool sameCFI(ArrayRef<MachineInstr *> A, ArrayRef<MachineInstr *> B) {
  return std::equal(A.begin(), A.end(), B.begin(), B.end(),
                    [](const MachineInstr *X, const MachineInstr *Y) {
                      return sameDirective(directiveOf(*X), directiveOf(*Y));
                    });
}

SmallVector<MachineInstr *, 4> leadingCFI(MachineBasicBlock &B,
                                          MachineBasicBlock::iterator At) {
  SmallVector<MachineInstr *, 4> Directives = cfiBefore(B, At);
  while (At != B.begin() && dependsOnDebugInfo(*std::prev(At)))
    --At;
  if (At == B.begin())
    return Directives;
  bool InEpilogue = std::prev(At)->getFlag(MachineInstr::FrameDestroy);
  auto Leads = [&](const MachineInstr *MI) {
    return directiveOf(*MI).getOperation() == MCCFIInstruction::OpGnuArgsSize ||
           (MI->getFlag(MachineInstr::FrameDestroy) && !InEpilogue);
  };
  Directives.erase(find_if_not(Directives, Leads), Directives.end());
  return Directives;
}

} // namespace refold
