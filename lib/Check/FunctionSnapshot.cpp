// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Check/FunctionSnapshot.h"
#include "Support/LLVMCompat.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineJumpTableInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace llvm;

namespace refold::check {

template <typename T, typename Range>
MutableArrayRef<T> FunctionSnapshot::keep(const Range &Items) {
  size_t Count = std::distance(Items.begin(), Items.end());
  if (Count == 0)
    return {};
  T *Copy = Storage.Allocate<T>(Count);
  std::uninitialized_copy(Items.begin(), Items.end(), Copy);
  return {Copy, Count};
}

ArrayRef<MachineOperand>
FunctionSnapshot::keepOperands(ArrayRef<MachineOperand> Operands) {
  auto *Copy = Storage.Allocate<MachineOperand>(Operands.size()), *Next = Copy;
  for (const MachineOperand &MO : Operands)
    (new (Next++) MachineOperand(MO))->clearParent();
  return {Copy, Next};
}

ArrayRef<std::pair<unsigned, unsigned>>
FunctionSnapshot::keepTies(const MachineInstr &MI) {
  SmallVector<std::pair<unsigned, unsigned>, 2> Ties;
  for (const MachineOperand &MO : MI.operands())
    if (MO.isReg() && MO.isTied() && MO.isUse())
      Ties.emplace_back(MI.findTiedOperandIdx(MO.getOperandNo()),
                        MO.getOperandNo());
  return keep<std::pair<unsigned, unsigned>>(Ties);
}

void FunctionSnapshot::capture(const MachineInstr &MI, Instr &I) {
  I.Id = &MI;
  I.Desc = &MI.getDesc();
  I.Operands = {MI.operands_begin(), MI.operands_end()};
  I.Accesses = MI.memoperands();
  if (!Borrows) {
    I.Operands = keepOperands(I.Operands);
    I.Accesses = keep<MachineMemOperand *>(I.Accesses);
  }
  if (ListsAllTies || I.Desc->isVariadic())
    I.Ties = keepTies(MI);
  I.PreSymbol = MI.getPreInstrSymbol();
  I.PostSymbol = MI.getPostInstrSymbol();
  I.Flags = MI.getFlags();
  I.CFIType = MI.getCFIType();
  I.Loc = MI.getDebugLoc().get();
  const void *Attached[] = {I.PreSymbol, I.PostSymbol, MI.getPCSections(),
                            MI.getMMRAMetadata(),
                            compat::deactivationSymbol(MI)};
  I.Attachments = I.CFIType;
  for (const void *Each : Attached)
    I.Attachments = 3 * I.Attachments + uintptr_t(Each);
  for (const void *Type : compat::calleeTypeIds(MI))
    I.Attachments = 3 * I.Attachments + uintptr_t(Type);
  // Only for these do the operands or the neighbours add to the description.
  bool Plain = !MI.isInlineAsm() && !MI.isBundled();
  I.Loads = Plain ? I.Desc->mayLoad() : MI.mayLoad();
  I.Stores = Plain ? I.Desc->mayStore() : MI.mayStore();
  // Some stores are known only by their memory operand.
  if (!I.Loads && !I.Stores)
    I.Stores = any_of(I.Accesses, std::mem_fn(&MachineMemOperand::isStore));
  I.Ordered = (I.Loads || I.Stores) && MI.hasOrderedMemoryRef();
  I.Invariant = I.Loads && MI.isDereferenceableInvariantLoad();
  I.SideEffects =
      Plain ? I.Desc->hasUnmodeledSideEffects() : MI.hasUnmodeledSideEffects();
  I.MayRaise =
      I.Desc->mayRaiseFPException() && !MI.getFlag(MachineInstr::NoFPExcept);
  I.Convergent = Plain ? I.Desc->isConvergent() : MI.isConvergent();
  I.PredicatedTerminator =
      I.Desc->isTerminator() && I.Desc->isBarrier() &&
      MI.getMF()->getSubtarget().getInstrInfo()->isPredicated(MI);
}

void FunctionSnapshot::captureBlock(MachineBasicBlock &MBB,
                                    bool AnalyzeBranches) {
  Block &B = Blocks.emplace_back();
  B.Id = &MBB;
  B.Source = MBB.getBasicBlock();
  B.Begin = Instrs.size();
  for (const MachineInstr &MI : MBB.instrs())
    if (!MI.isDebugOrPseudoInstr())
      capture(MI, Instrs.emplace_back());
  B.End = Instrs.size();
  B.Successors = keep<BlockId>(MBB.successors());
  B.LiveIns = keep<MachineBasicBlock::RegisterMaskPair>(MBB.liveins_dbg());
  if (!Borrows && MBB.succ_size() > 1) {
    SmallVector<BranchProbability, 2> Probabilities;
    for (auto It = MBB.succ_begin(); It != MBB.succ_end(); ++It)
      Probabilities.push_back(MBB.getSuccProbability(It));
    B.Probabilities = keep<BranchProbability>(Probabilities);
  }
  B.Section = MBB.getSectionID();
  B.IsPad = MBB.isEHPad();
  B.AddressTaken = MBB.hasAddressTaken();
  B.Escapes = MBB.isMachineBlockAddressTaken();

  const TargetInstrInfo &TII = *MBB.getParent()->getSubtarget().getInstrInfo();
  MachineBasicBlock *Taken = nullptr, *NotTaken = nullptr;
  SmallVector<MachineOperand, 4> Condition;
  if (AnalyzeBranches && !TII.analyzeBranch(MBB, Taken, NotTaken, Condition))
    B.Branch = Branching{Taken, NotTaken, keepOperands(Condition)};
}

FunctionSnapshot::FunctionSnapshot(MachineFunction &MF, bool AnalyzeBranches,
                                   bool Borrows)
    : NumVirtualRegs(MF.getRegInfo().getNumVirtRegs()),
      TracksLiveness(MF.getRegInfo().tracksLiveness()),
      Properties(MF.getProperties()), Borrows(Borrows),
      ListsAllTies(!AnalyzeBranches) {
  Blocks.reserve(MF.size());
  Instrs.reserve(MF.getInstructionCount());
  for (MachineBasicBlock &MBB : MF)
    captureBlock(MBB, AnalyzeBranches);
  if (const MachineJumpTableInfo *Tables = MF.getJumpTableInfo())
    for (const MachineJumpTableEntry &Table : Tables->getJumpTables())
      JumpTables.push_back(keep<BlockId>(Table.MBBs));
  for (const LandingPadInfo &Pad : MF.getLandingPads())
    for (auto [Begin, End] : zip(Pad.BeginLabels, Pad.EndLabels))
      TryRanges.push_back(
          {Begin, End, Pad.LandingPadLabel, Pad.LandingPadBlock,
           hash_combine_range(Pad.TypeIds.begin(), Pad.TypeIds.end())});
}

FunctionSnapshot FunctionSnapshot::skeleton() const {
  FunctionSnapshot Result;
  Result.Blocks = Blocks;
  Result.JumpTables = JumpTables;
  Result.TryRanges = TryRanges;
  Result.NumVirtualRegs = NumVirtualRegs;
  Result.TracksLiveness = TracksLiveness;
  Result.Properties = Properties;
  return Result;
}

const Block *FunctionSnapshot::find(BlockId Id) const {
  if (BlockIndex.empty()) {
    BlockIndex.reserve(Blocks.size());
    for (const Block &B : Blocks)
      BlockIndex[B.Id] = indexOf(B);
  }
  auto Found = BlockIndex.find(Id);
  return Found == BlockIndex.end() ? nullptr : &Blocks[Found->second];
}

static bool sameOperand(const MachineOperand &A, const MachineOperand &B) {
  if (A.getType() != B.getType())
    return false;
  if (A.isImm())
    return A.getImm() == B.getImm() && A.getTargetFlags() == B.getTargetFlags();
  if (!A.isReg())
    return A.isIdenticalTo(B);
  // One comparison of bits, where && would make several.
  return !((A.getReg().id() ^ B.getReg().id()) |
           (A.getSubReg() ^ B.getSubReg()) | (A.isDef() ^ B.isDef()) |
           (A.isUndef() ^ B.isUndef()) | (A.isKill() ^ B.isKill()) |
           (A.isDead() ^ B.isDead()));
}

bool Instr::operator==(const Instr &Other) const {
  return Desc == Other.Desc && Flags == Other.Flags && Loc == Other.Loc &&
         Attachments == Other.Attachments && Accesses == Other.Accesses &&
         std::equal(Operands.begin(), Operands.end(), Other.Operands.begin(),
                    Other.Operands.end(), sameOperand);
}

bool Block::hasLiveInsOf(const Block &Other) const {
  return std::equal(LiveIns.begin(), LiveIns.end(), Other.LiveIns.begin(),
                    Other.LiveIns.end(), [](const auto &X, const auto &Y) {
                      return X.PhysReg == Y.PhysReg && X.LaneMask == Y.LaneMask;
                    });
}

static bool sameBlock(const Block &A, const Block &B) {
  return A.Id == B.Id && A.End == B.End && A.Successors == B.Successors &&
         A.IsPad == B.IsPad && A.hasLiveInsOf(B);
}

static bool sameRange(const TryRange &A, const TryRange &B) {
  return std::tie(A.Begin, A.End, A.PadLabel, A.Pad, A.Handlers) ==
         std::tie(B.Begin, B.End, B.PadLabel, B.Pad, B.Handlers);
}

bool FunctionSnapshot::operator==(const FunctionSnapshot &Other) const {
  auto Same = [](const auto &A, const auto &B, auto Equal) {
    return std::equal(A.begin(), A.end(), B.begin(), B.end(), Equal);
  };
  return Same(Blocks, Other.Blocks, sameBlock) && Instrs == Other.Instrs &&
         Same(TryRanges, Other.TryRanges, sameRange) &&
         JumpTables == Other.JumpTables;
}

} // namespace refold::check
