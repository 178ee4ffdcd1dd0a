// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Check/Form.h"
#include "Check/Shape.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace refold::check {

static bool isEpilogue(const Instr &I) {
  return (I.Flags & MachineInstr::FrameDestroy) && !I.Desc->isMetaInstruction();
}

/// Shrink-wrapping puts an epilogue, complete, in a block that does not return.
static bool wasShrinkWrapped(const FunctionSnapshot *Old, const Instr &Step) {
  return Old && any_of(Old->Blocks, [&](const Block &B) {
           return !B.Successors.empty() &&
                  any_of(Old->instrs(B),
                         [&](const Instr &I) { return I.Id == Step.Id; });
         });
}

/// Whether an epilogue that \p B begins goes on in its successor.
static bool cutsEpilogue(const FunctionSnapshot &Code, const Block &B,
                         bool ReturnCounts, const FunctionSnapshot *Old) {
  const Block *Next =
      B.Successors.size() == 1 ? Code.find(B.Successors[0]) : nullptr;
  if (!Next)
    return false;
  const Instr *First = find_if(Code.instrs(B), isEpilogue);
  return First != Code.instrs(B).end() &&
         any_of(Code.instrs(*Next), [&](const Instr &I) {
           return isEpilogue(I) || (ReturnCounts && I.Desc->isReturn() &&
                                    !wasShrinkWrapped(Old, *First));
         });
}

static bool fallsIntoOtherSection(const FunctionSnapshot &Code,
                                  const Block &B) {
  if (&B == &Code.Blocks.back() || B.Section == (&B + 1)->Section)
    return false;
  return B.Branch && is_contained(B.Successors, (&B + 1)->Id) &&
         !(B.Branch->Condition.empty() ? B.Branch->Taken : B.Branch->NotTaken);
}

/// Thumb's IT gives the next instructions their condition, so no jump may come
/// between.
static bool beginsInsideITBlock(const FunctionSnapshot &Code, const Block &B,
                                const MachineFunction &MF) {
  const Triple &TT = MF.getTarget().getTargetTriple();
  if (B.Begin == B.End || !(TT.isARM() || TT.isThumb()))
    return false;
  return any_of(Code.Instrs[B.Begin].Operands, [&](const MachineOperand &MO) {
    return MO.isReg() && MO.isUse() && MO.isImplicit() &&
           MO.getReg().isPhysical() &&
           MF.getSubtarget().getRegisterInfo()->getName(MO.getReg()) ==
               StringRef("ITSTATE");
  });
}

static Finding findFlaw(const FunctionSnapshot &Code, const MachineFunction &MF,
                        const FunctionSnapshot *Old = nullptr) {
  const TargetMachine &TM = MF.getTarget();
  bool KeepsReturn = TM.getTargetTriple().isOSWindows() ||
                     (TM.getTargetTriple().isX86() &&
                      !MF.getFrameInfo().getCalleeSavedInfo().empty());
  for (const Block &B : Code.Blocks) {
    const Instr *Last = B.Begin == B.End ? nullptr : &Code.Instrs[B.End - 1];
    if ((KeepsReturn || TM.Options.EnableCFIFixup) &&
        cutsEpilogue(Code, B, KeepsReturn, Old))
      return VerifyFailure{"an epilogue is cut in two", nullptr, Last};
    if (fallsIntoOtherSection(Code, B))
      return VerifyFailure{"a block falls into another section", nullptr, Last};
    if (beginsInsideITBlock(Code, B, MF))
      return VerifyFailure{"an IT block is cut in two", nullptr,
                           &Code.Instrs[B.Begin]};
    if (B.Branch)
      for (BlockId Id : {B.Branch->Taken, B.Branch->NotTaken})
        if (const Block *To = Id ? Code.find(Id) : nullptr; To && To->IsPad)
          return VerifyFailure{"a branch enters a landing pad", nullptr, Last};
  }
  if (any_of(Code.JumpTables,
             [](ArrayRef<BlockId> Table) { return Table.empty(); }))
    for (const Instr &I : Code.Instrs)
      for (const MachineOperand &MO : I.Operands)
        if (MO.isJTI() && Code.JumpTables[MO.getIndex()].empty())
          return VerifyFailure{"a jump table that is named will not be emitted",
                               nullptr, &I};
  return std::nullopt;
}

Finding checkForm(const FunctionSnapshot &Old, const FunctionSnapshot &New,
                  const MachineFunction &MF) {
  Finding Flaw = findFlaw(New, MF, &Old);
  return Flaw && !findFlaw(Old, MF) ? Flaw : std::nullopt;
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
