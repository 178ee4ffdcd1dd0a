// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Deletes a move whose register already holds the value. Stock's copy
// propagation looks no further than one block.
//
//   a: r19 = COPY r0; cmp; je s          a: r19 = COPY r0; cmp; je s
//   b: r0 = COPY r19; call f       =>    b: call f

#include "BranchFolding/BranchFolding.h"
#include "BranchFolding/CFG/EditableCFG.h"
#include "Machine/Attachments.h"
#include "Machine/DebugValues.h"
#include "Target/TargetTraits.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

using namespace llvm;

namespace refold {

/// How far the search for an earlier move goes.
static constexpr unsigned MaxInstrs = 96, MaxBlocks = 16;

/// The allocator may have added that a write to a part defines the whole.
static Register resultOf(const MachineInstr &Move) {
  const TargetRegisterInfo &TRI =
      *Move.getMF()->getSubtarget().getRegisterInfo();
  Register Result = Move.getOperand(0).getReg();
  for (const MachineOperand &Def : Move.all_defs())
    if (TRI.isSuperRegister(Result, Def.getReg()))
      Result = Def.getReg();
  return Result;
}

namespace {

/// Looks, on every path into one move, for an earlier move of the same value.
class EarlierMoves {
public:
  explicit EarlierMoves(MachineInstr &Move)
      : Move(Move), Result(resultOf(Move)),
        Source(Move.isCopy() ? Move.getOperand(1).getReg() : Register()),
        TRI(*Move.getMF()->getSubtarget().getRegisterInfo()) {}

  bool find();
  /// Makes the register live from each of them on.
  void extendLiveness();

private:
  enum class Outcome { Found, Lost, Unknown };

  bool givesSameValue(const MachineInstr &MI) const;
  Outcome scan(iterator_range<MachineBasicBlock::reverse_iterator> Backwards);

  MachineInstr &Move;
  Register Result, Source;
  const TargetRegisterInfo &TRI;
  /// The blocks that the value enters, and the flags that say that it ends.
  SmallSetVector<MachineBasicBlock *, MaxBlocks> Entered;
  SmallVector<MachineOperand *, 8> Ends;
  unsigned Seen = 0;
};

} // namespace

static bool isPlainCopy(const MachineInstr &MI) {
  return MI.isCopy() && MI.getNumOperands() == 2 && !MI.getOperand(1).isUndef();
}

bool EarlierMoves::givesSameValue(const MachineInstr &MI) const {
  if (!Source)
    return MI.getOpcode() == Move.getOpcode() && MI.isIdenticalTo(Move);
  if (!isPlainCopy(MI))
    return false;
  std::pair Registers(MI.getOperand(0).getReg(), MI.getOperand(1).getReg());
  return Registers == std::pair(Result, Source) ||
         (Registers == std::pair(Source, Result) &&
          !TRI.isConstantPhysReg(Source));
}

EarlierMoves::Outcome EarlierMoves::scan(
    iterator_range<MachineBasicBlock::reverse_iterator> Backwards) {
  bool SourceMayChange = Source && !TRI.isConstantPhysReg(Source);
  for (MachineInstr &MI : Backwards) {
    if (dependsOnDebugInfo(MI))
      continue;
    // Round a loop, the value is still the one that it had on the way in.
    if (&MI == &Move)
      return Outcome::Found;
    bool Same = givesSameValue(MI);
    if (++Seen > MaxInstrs || MI.isBundled())
      return Outcome::Lost;
    for (MachineOperand &MO : MI.operands()) {
      auto Changes = [&](Register Reg) {
        return MO.isRegMask() ? MO.clobbersPhysReg(Reg)
                              : MO.isReg() && MO.isDef() && MO.getReg() &&
                                    TRI.regsOverlap(MO.getReg(), Reg);
      };
      if (!Same && declineIf(Changes(Result), "the register is overwritten"))
        return Outcome::Lost;
      if (!Same && SourceMayChange &&
          declineIf(Changes(Source), "the source has changed"))
        return Outcome::Lost;
      if (MO.isReg() && (MO.isKill() || MO.isDead()) &&
          TRI.regsOverlap(MO.getReg(), Result))
        Ends.push_back(&MO);
    }
    if (Same)
      return Outcome::Found;
  }
  return Outcome::Unknown;
}

bool EarlierMoves::find() {
  MachineBasicBlock &Home = *Move.getParent();
  Outcome Here =
      scan({std::next(MachineBasicBlock::reverse_iterator(Move)), Home.rend()});
  if (Here != Outcome::Unknown)
    return Here == Outcome::Found;
  Entered.insert(&Home);
  SmallPtrSet<MachineBasicBlock *, MaxBlocks> Scanned;
  for (unsigned Next = 0; Next != Entered.size(); ++Next) {
    MachineBasicBlock &B = *Entered[Next];
    if (B.pred_empty() ||
        declineIf(EditableCFG::isPinned(B),
                  "the block is entered in ways that do not show"))
      return false;
    for (MachineBasicBlock *From : B.predecessors()) {
      if (!Scanned.insert(From).second)
        continue;
      Outcome There =
          Scanned.size() > MaxBlocks ? Outcome::Lost : scan(reverse(*From));
      if (There == Outcome::Lost)
        return false;
      if (There == Outcome::Unknown)
        Entered.insert(From);
    }
  }
  return true;
}

void EarlierMoves::extendLiveness() {
  for (MachineOperand *MO : Ends)
    if (MO->isDef())
      MO->setIsDead(false);
    else
      MO->setIsKill(false);
  for (MachineBasicBlock *B : Entered) {
    B->addLiveIn(Result);
    B->sortUniqueLiveIns();
  }
}

/// Equal for moves that give the same value. It leaves out symbols, whose
/// addresses differ from run to run.
static unsigned kindOf(const MachineInstr &Move) {
  unsigned Kind = 0;
  for (const MachineOperand &MO : Move.explicit_operands())
    if (MO.isReg())
      Kind += MO.getReg().id() * MO.getReg().id() * 31;
    else if (MO.isImm())
      Kind += unsigned(MO.getImm()) * 7;
  return Kind + Move.getOpcode();
}

/// Whether a copy or a constant \p MI sets one register and does no more.
static bool isMove(const MachineInstr &MI, EncodingSet Scratch) {
  if (MI.getFlags() || MI.isBundled() || MI.mayLoadOrStore() ||
      MI.hasUnmodeledSideEffects() || MI.isMetaInstruction() ||
      MI.isNotDuplicable() || MI.getDesc().getNumDefs() == 0)
    return false;
  const MachineRegisterInfo &MRI = MI.getMF()->getRegInfo();
  const TargetRegisterInfo &TRI = *MRI.getTargetRegisterInfo();
  Register Result = resultOf(MI);
  for (const MachineOperand &MO : MI.operands()) {
    if (!MO.isReg() || !MO.getReg() ||
        (MO.isUse() && TRI.isConstantPhysReg(MO.getReg())))
      continue;
    if (MO.isUse() && declineIf(TRI.regsOverlap(MO.getReg(), Result),
                                "the copy overwrites part of its source"))
      return false;
    if (declineIf(MRI.isReserved(MO.getReg()) ||
                      (Scratch >> TRI.getEncodingValue(MO.getReg()) % 32 & 1),
                  "the register may change unseen"))
      return false;
    if (declineIf(MO.isUse() ? !isPlainCopy(MI)
                             : !MO.isDead() &&
                                   !TRI.isSubRegisterEq(Result, MO.getReg()),
                  "it does more than set one register"))
      return false;
  }
  return !hasAttachments(MI) && (!MI.isCopy() || isPlainCopy(MI));
}

/// Variables that name \p Move's result by number now name its register.
static void substituteDebugValues(MachineInstr &Move) {
  if (!Move.peekDebugInstrNum())
    return;
  MachineFunction &MF = *Move.getMF();
  unsigned Number = MF.getNewDebugInstrNum();
  BuildMI(*Move.getParent(), Move, DebugLoc(),
          MF.getSubtarget().getInstrInfo()->get(TargetOpcode::DBG_PHI))
      .addReg(Move.getOperand(0).getReg())
      .addImm(Number);
  MF.makeDebugValueSubstitution({Move.peekDebugInstrNum(), 0}, {Number, 0});
}

void removeRedundantMoves(MachineFunction &MF, RuleGate &Gate,
                          function_ref<void(const MachineInstr &)> Verify) {
  if (!Gate.enabled(Rule::RedundantMove) || !MF.getRegInfo().tracksLiveness() ||
      MF.getRegInfo().getNumVirtRegs() || MF.exposesReturnsTwice() ||
      clearsRegisters(MF) || !traitsOf(MF).PseudosDeclareWrites)
    return;
  EncodingSet Scratch = prologueScratch(MF);
  // Most moves are the only ones of their kind, and need no search.
  std::array<bool, 1024> Once = {}, Twice = {};
  SmallVector<std::pair<MachineInstr *, unsigned>, 64> Moves;
  for (MachineBasicBlock &B : MF)
    for (MachineInstr &MI : B)
      if (isPlainCopy(MI) || MI.isMoveImmediate() ||
          MI.getDesc().isRematerializable()) {
        unsigned Kind = kindOf(MI) % Once.size();
        Twice[Kind] = std::exchange(Once[Kind], true);
        Moves.emplace_back(&MI, Kind);
      }
  for (auto [MI, Kind] : Moves) {
    if (!Twice[Kind] || !isMove(*MI, Scratch))
      continue;
    Gate.consider(Rule::RedundantMove, *MI);
    EarlierMoves Search(*MI);
    if (!Search.find() || !Gate.admit(Rule::RedundantMove, *MI))
      continue;
    Search.extendLiveness();
    Verify(*MI);
    substituteDebugValues(*MI);
    MI->eraseFromParent();
  }
}

} // namespace refold
