// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Renames a short-lived register so that two tails come to match.
//
//   a: rax = X; STORE killed rax          a: rax = X; STORE killed rax
//   b: rcx = Y; STORE killed rcx    =>    b: rax = Y; STORE killed rax

#include "BranchFolding/TailMerge/Tail.h"
#include "Machine/PhysLiveness.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

using namespace llvm;

namespace refold {

/// How many instructions the renamed value may live across.
static constexpr unsigned Window = 12;

namespace {

/// Maps one register, with its parts and the registers it is part of, to
/// another.
class Renaming {
public:
  Renaming(const FoldingContext &F, MCRegister From, MCRegister To);

  /// The counterpart of \p Reg, which overlaps From; null if it has none.
  MCRegister map(MCRegister Reg) const;
  bool touchesOld(const MachineOperand &MO) const { return overlaps(MO, Old); }
  bool touchesNew(const MachineOperand &MO) const { return overlaps(MO, New); }

  /// The widest registers that the two are the low part of.
  MCRegister Old, New;

private:
  bool overlaps(const MachineOperand &MO, MCRegister Reg) const {
    return MO.isReg() && MO.getReg() && TRI.regsOverlap(MO.getReg(), Reg);
  }
  const TargetRegisterInfo &TRI;
};

using Operands = SmallVector<MachineOperand *, 8>;

} // namespace

/// Some registers, such as ARM's triples of D registers, are in no class.
static bool isScalarRegister(const TargetRegisterInfo &TRI, MCRegister Reg) {
  return any_of(TRI.regclasses(), [&](const TargetRegisterClass *Class) {
    return Class->contains(Reg) && TRI.getRegSizeInBits(*Class) <= 64;
  });
}

Renaming::Renaming(const FoldingContext &F, MCRegister From, MCRegister To)
    : Old(From), New(To), TRI(F.TRI) {
  auto Widen = [&](MCRegister &Reg) {
    MCRegister Part = Reg;
    for (MCRegister Super : TRI.superregs(Part))
      if (TRI.getEncodingValue(Super) == TRI.getEncodingValue(Part) &&
          TRI.getSubRegIdxSize(TRI.getSubRegIndex(Super, Part)) <= 32 &&
          TRI.isSubRegister(Super, Reg) && isScalarRegister(TRI, Super))
        Reg = Super;
  };
  Widen(Old);
  Widen(New);
}

MCRegister Renaming::map(MCRegister Reg) const {
  if (Reg == Old)
    return New;
  unsigned Index = TRI.getSubRegIndex(Old, Reg);
  return Index ? TRI.getSubReg(New, Index) : MCRegister();
}

/// The one renaming that would turn \p MI's inputs into \p Model's.
static std::optional<Renaming> differenceOf(const FoldingContext &F,
                                            const MachineInstr &MI,
                                            const MachineInstr &Model) {
  if (MI.getOpcode() != Model.getOpcode() ||
      MI.getNumOperands() != Model.getNumOperands())
    return std::nullopt;
  const MachineOperand *Mine = nullptr, *Theirs = nullptr;
  for (auto [X, Y] : zip(MI.operands(), Model.operands())) {
    if (X.isIdenticalTo(Y))
      continue;
    if (!X.isReg() || !Y.isReg() || !X.isUse() || !X.isKill() || X.isTied() ||
        !X.getReg().isPhysical() || !Y.getReg().isPhysical() ||
        (Mine &&
         (X.getReg() != Mine->getReg() || Y.getReg() != Theirs->getReg())))
      return std::nullopt;
    Mine = &X;
    Theirs = &Y;
  }
  if (!Mine)
    return std::nullopt;
  Renaming R(F, Mine->getReg(), Theirs->getReg());
  if (R.map(Mine->getReg()) != Theirs->getReg().asMCReg() ||
      F.TRI.regsOverlap(R.Old, R.New))
    return std::nullopt;
  return R;
}

static bool mayRename(const FoldingContext &F, const Renaming &R,
                      const MachineOperand &MO) {
  const MachineInstr &MI = *MO.getParent();
  MCRegister To = R.map(MO.getReg());
  if (declineIf(!To || F.MF.getRegInfo().isReserved(To),
                "there is no such part, as there is no 'sil' in 32-bit code"))
    return false;
  // The allocator adds these to say that a write to a part defines the whole.
  const MCInstrDesc &Desc = MI.getDesc();
  if (MO.isImplicit())
    return none_of(
               Desc.implicit_defs(),
               [&](MCPhysReg Reg) { return F.TRI.regsOverlap(Reg, R.Old); }) &&
           none_of(Desc.implicit_uses(), [&](MCPhysReg Reg) {
             return F.TRI.regsOverlap(Reg, R.Old);
           });
  const TargetRegisterClass *Allowed =
      MI.getRegClassConstraint(MO.getOperandNo(), &F.TII, &F.TRI);
  return require(MO.isRenamable() && Allowed && Allowed->contains(To),
                 "the instruction cannot encode that register");
}

/// Every operand of the value that \p Last kills, if all can be renamed.
static std::optional<Operands>
findLiveRange(const FoldingContext &F, const Renaming &R, MachineInstr &Last) {
  MachineBasicBlock &B = *Last.getParent();
  MachineBasicBlock::reverse_iterator At(Last);
  PhysLiveness Live(B, std::next(PhysLiveness::Position(Last)));
  // What the last reader writes begins a live range of its own.
  for (const MachineOperand &Def : Last.all_defs())
    Live.remove(Def.getReg());
  if (declineIf(Live.isLive(R.Old), "the old register is read again later"))
    return std::nullopt;

  Operands Range;
  unsigned Seen = 0;
  for (MachineInstr &MI : make_range(At, B.rend())) {
    if (dependsOnDebugInfo(MI))
      continue;
    if (declineIf(Live.isLive(R.New),
                  "the new register holds another value here"))
      return std::nullopt;
    if (declineIf(++Seen > Window || F.Motion.isBarrier(MI),
                  "the operands do not describe all that it does"))
      return std::nullopt;
    Live.stepBackward(MI);
    bool IsFirst = &MI != &Last && !Live.isLive(R.Old);
    for (MachineOperand &MO : MI.operands()) {
      if (!MO.isReg() || (MO.isDef() && &MI == &Last && !MO.isEarlyClobber()))
        continue;
      if (declineIf(
              MO.isEarlyClobber() ||
                  (R.touchesNew(MO) && !(IsFirst && MO.isUse())),
              "only the first instruction may still read the new register"))
        return std::nullopt;
      if (declineIf(R.touchesOld(MO) && &MI == &Last && MO.isTied(),
                    "a tied input keeps its output's name"))
        return std::nullopt;
      if (R.touchesOld(MO) && !mayRename(F, R, MO))
        return std::nullopt;
      if (R.touchesOld(MO))
        Range.push_back(&MO);
    }
    if (IsFirst)
      return Range;
  }
  return std::nullopt;
}

bool renameToMatch(FoldingContext &F, MachineInstr &MI,
                   const MachineInstr &Model) {
  std::optional<Renaming> R = differenceOf(F, MI, Model);
  if (!R || F.MF.getRegInfo().isReserved(R->New) || clearsRegisters(F.MF))
    return false;
  F.Gate.consider(Rule::RenameToMatch, MI);
  std::optional<Operands> Range = findLiveRange(F, *R, MI);
  if (!Range || !F.Gate.admit(Rule::RenameToMatch, MI))
    return false;

  for (MachineOperand *MO : *Range) {
    bool Renamable = MO->isRenamable();
    MO->setReg(R->map(MO->getReg()));
    MO->setIsRenamable(Renamable);
    F.In.Claims.renamedTo(MO->getReg());
  }
  bool InRange = true;
  for (MachineInstr &Later :
       make_range(Range->back()->getParent()->getIterator(),
                  MI.getParent()->instr_end())) {
    InRange &= &Later != &MI;
    for (MachineOperand &MO : locationOperands(Later)) {
      if (InRange && R->touchesOld(MO) && R->map(MO.getReg()))
        MO.setReg(R->map(MO.getReg()));
      else if (R->touchesOld(MO) || R->touchesNew(MO))
        MO.setReg(Register());
    }
  }
  return true;
}

} // namespace refold
