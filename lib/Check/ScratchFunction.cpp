// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Check/ScratchFunction.h"
#include "Support/LLVMCompat.h"
#include "llvm/CodeGen/MachineConstantPool.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineJumpTableInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/MC/MCDwarf.h"

using namespace llvm;

namespace refold::check {

ScratchFunction::ScratchFunction(MachineFunction &Original)
    : Original(Original) {}
ScratchFunction::~ScratchFunction() = default;

static void copyFrame(const MachineFrameInfo &From, MachineFrameInfo &To) {
  for (int Slot = -1; Slot >= From.getObjectIndexBegin(); --Slot)
    To.CreateFixedObject(1, 0, From.isImmutableObjectIndex(Slot),
                         From.isAliasedObjectIndex(Slot));
  for (int Slot = 0; Slot != From.getObjectIndexEnd(); ++Slot)
    To.CreateStackObject(1, From.getObjectAlign(Slot),
                         From.isSpillSlotObjectIndex(Slot),
                         From.getObjectAllocation(Slot));
  for (int Slot : seq(From.getObjectIndexBegin(), From.getObjectIndexEnd())) {
    if (From.isDeadObjectIndex(Slot)) {
      To.RemoveStackObject(Slot);
      continue;
    }
    To.setObjectSize(Slot, From.getObjectSize(Slot));
    To.setObjectOffset(Slot, From.getObjectOffset(Slot));
    To.setStackID(Slot, From.getStackID(Slot));
  }
  To.setStackSize(From.getStackSize());
  To.setHasCalls(From.hasCalls());
  To.setAdjustsStack(From.adjustsStack());
  To.setCalleeSavedInfo(From.getCalleeSavedInfo());
  To.setCalleeSavedInfoValid(From.isCalleeSavedInfoValid());
}

MachineFunction &ScratchFunction::function() {
  if (Copy)
    return *Copy;
  Copy = compat::emptyFunctionLike(Original);
  Copy->initTargetMachineFunctionInfo(Original.getSubtarget());
  Copy->getProperties() = Original.getProperties();
  copyFrame(Original.getFrameInfo(), Copy->getFrameInfo());
  const MachineRegisterInfo &From = Original.getRegInfo();
  MachineRegisterInfo &To = Copy->getRegInfo();
  for (unsigned Left = From.getNumVirtRegs(); Left != 0; --Left) {
    Register Reg = To.createIncompleteVirtualRegister();
    To.setRegClassOrRegBank(Reg, From.getRegClassOrRegBank(Reg));
  }
  To.freezeReservedRegs();
  return *Copy;
}

MachineBasicBlock &ScratchFunction::addBlock(const BasicBlock *Source) {
  MachineFunction &MF = function();
  MF.push_back(MF.CreateMachineBasicBlock(Source));
  return MF.back();
}

MachineInstr &ScratchFunction::append(MachineBasicBlock &MBB, const Instr &I) {
  MachineFunction &MF = function();
  MachineInstr &MI =
      *MF.CreateMachineInstr(*I.Desc, DebugLoc(), /*NoImplicit=*/true);
  MBB.push_back(&MI);
  for (MachineOperand MO : I.Operands) {
    if (MO.isMBB()) {
      MachineBasicBlock *Target = Rebuilt.lookup(MO.getMBB());
      MO.setMBB(Target ? Target : &MBB);
    }
    MI.addOperand(MF, MO);
  }
  for (auto [Def, Use] : I.Ties)
    if (!MI.getOperand(Use).isTied())
      MI.tieOperands(Def, Use);
  MI.setFlags(I.Flags);
  MI.setMemRefs(MF, I.Accesses);
  MI.setPreInstrSymbol(MF, I.PreSymbol);
  MI.setPostInstrSymbol(MF, I.PostSymbol);
  MI.setCFIType(MF, I.CFIType);
  return MI;
}

/// Passes only append to these tables, so today's serve for any earlier code.
static void copyTables(const MachineFunction &From, MachineFunction &To) {
  for (const MCCFIInstruction &Directive : From.getFrameInstructions())
    (void)To.addFrameInst(Directive);
  for (const auto &Entry : From.getConstantPool()->getConstants())
    if (!Entry.isMachineConstantPoolEntry())
      To.getConstantPool()->getConstantPoolIndex(Entry.Val.ConstVal,
                                                 Entry.getAlign());
  for (auto [Physical, Virtual] : From.getRegInfo().liveins())
    To.getRegInfo().addLiveIn(Physical, Virtual);
}

std::vector<MachineInstr *>
ScratchFunction::rebuild(const FunctionSnapshot &Code) {
  MachineFunction &MF = function();
  copyTables(Original, MF);
  while (MF.getRegInfo().getNumVirtRegs() < Code.NumVirtualRegs)
    MF.getRegInfo().createIncompleteVirtualRegister();
  MF.getProperties() = Code.Properties;
  for (const Block &B : Code.Blocks)
    Rebuilt[B.Id] = &addBlock(B.Source);
  for (ArrayRef<BlockId> Table : Code.JumpTables) {
    std::vector<MachineBasicBlock *> Targets;
    for (BlockId Id : Table)
      if (MachineBasicBlock *Target = Rebuilt.lookup(Id))
        Targets.push_back(Target);
    MF.getOrCreateJumpTableInfo(Original.getJumpTableInfo()->getEntryKind())
        ->createJumpTableIndex(Targets);
  }

  std::vector<MachineInstr *> Result;
  for (const Block &B : Code.Blocks) {
    MachineBasicBlock &MBB = *Rebuilt[B.Id];
    MBB.setIsEHPad(B.IsPad);
    if (B.Escapes)
      MBB.setMachineBlockAddressTaken();
    for (const auto &LiveIn : B.LiveIns)
      MBB.addLiveIn(LiveIn);
    for (auto [Index, Id] : enumerate(B.Successors))
      if (MachineBasicBlock *Successor = Rebuilt.lookup(Id))
        MBB.addSuccessor(Successor, B.Probabilities.empty()
                                        ? BranchProbability::getUnknown()
                                        : B.Probabilities[Index]);
    for (const Instr &I : Code.instrs(B)) {
      Result.push_back(&append(MBB, I));
      if (I.Flags & MachineInstr::BundledPred)
        Result.back()->bundleWithPred();
    }
  }
  return Result;
}

} // namespace refold::check
