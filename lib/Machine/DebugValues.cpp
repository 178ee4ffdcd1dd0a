// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Machine/DebugValues.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineInstrBundle.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/DebugInfoMetadata.h"

using namespace llvm;

namespace refold {

/// How many debug instructions one bypass may add. Without a bound, chains of
/// empty blocks would multiply them.
static constexpr size_t MaxClones = 1024;

MutableArrayRef<MachineOperand> locationOperands(MachineInstr &MI) {
  if (MI.isDebugPHI())
    return MI.getOperand(0);
  if (!MI.isDebugValueLike())
    return {};
  return {MI.debug_operands().begin(), MI.debug_operands().end()};
}

void setLocationUndef(MachineInstr &Debug) {
  // LLVM's own method leaves constants and instruction numbers in place.
  for (MachineOperand &MO : locationOperands(Debug)) {
    MO.ChangeToRegister(Register(), /*isDef=*/false, /*isImp=*/false,
                        /*isKill=*/false, /*isDead=*/false, /*isUndef=*/false,
                        /*isDebug=*/true);
  }
  if (Debug.isDebugRef())
    Debug.setDesc(Debug.getMF()->getSubtarget().getInstrInfo()->get(
        TargetOpcode::DBG_VALUE_LIST));
}

void invalidateLocationWrittenBy(MachineInstr &Debug, const MachineInstr &MI,
                                 const TargetRegisterInfo &TRI) {
  if (any_of(locationOperands(Debug), [&](const MachineOperand &MO) {
        return MO.isReg() && MO.getReg() &&
               MI.modifiesRegister(MO.getReg(), &TRI);
      }))
    setLocationUndef(Debug);
}

void moveDebugInstrsOutOfBundles(MachineBasicBlock &MBB) {
  const TargetRegisterInfo &TRI =
      *MBB.getParent()->getSubtarget().getRegisterInfo();
  for (auto It = MBB.begin(); It != MBB.end();) {
    MachineInstr &Header = *It++;
    if (!Header.isBundle())
      continue;
    // Nothing may follow a terminator, and ahead of it the value is not there.
    bool GoesAhead = Header.isTerminator();
    for (MachineInstr &MI : make_early_inc_range(make_range(
             std::next(Header.getIterator()), It.getInstrIterator()))) {
      // One that has moved behind the bundle comes up again.
      if (!MI.isDebugInstr() || !MI.isBundledWithPred())
        continue;
      if (GoesAhead)
        setLocationUndef(MI);
      for (const MachineInstr &Later :
           make_range(MI.getIterator(), getBundleEnd(MI.getIterator())))
        invalidateLocationWrittenBy(MI, Later, TRI);
      MBB.insert(GoesAhead ? MachineBasicBlock::iterator(Header) : It,
                 MI.removeFromBundle());
    }
  }
}

static MachineInstr &insertClone(MachineBasicBlock &MBB,
                                 MachineBasicBlock::iterator At,
                                 const MachineInstr &Debug) {
  return *MBB.insert(At, MBB.getParent()->CloneMachineInstr(&Debug));
}

/// Identifies what \p Debug is about: part of a variable, a label or a PHI.
static hash_code subjectOf(const MachineInstr &Debug) {
  if (Debug.isDebugPHI())
    return hash_value(Debug.getOperand(1).getImm());
  const DILocation *InlinedAt = Debug.getDebugLoc().getInlinedAt();
  if (Debug.isDebugLabel())
    return hash_combine(Debug.getDebugLabel(), InlinedAt);
  auto Part = Debug.getDebugExpression()->getFragmentInfo().value_or(
      DIExpression::FragmentInfo(0, 0));
  return hash_combine(Debug.getDebugVariable(), InlinedAt, Part.OffsetInBits,
                      Part.SizeInBits);
}

namespace {

/// What the copies say of one subject, after the same number of instructions.
struct Statement {
  /// The last to speak, of the first copy that does.
  MachineInstr *First = nullptr;
  size_t Value = 0;
  unsigned Speakers = 0;
  bool Agreed = true;
};

/// By position, which counts the instructions above, and subject.
using Statements = MapVector<std::pair<unsigned, size_t>, Statement>;

} // namespace

/// A digest in which an instruction of the copy is known by its position
/// instead of its number.
static hash_code valueOf(MachineInstr &Debug,
                         const SmallDenseMap<unsigned, unsigned> &PositionOf) {
  hash_code Digest(0);
  if (Debug.isDebugValueLike())
    Digest =
        hash_combine(Debug.getDebugExpression(), Debug.isIndirectDebugValue());
  for (const MachineOperand &MO : locationOperands(Debug)) {
    unsigned Inside =
        MO.isDbgInstrRef() ? PositionOf.lookup(MO.getInstrRefInstrIndex()) : 0;
    Digest = Inside ? hash_combine(Digest, Inside, MO.getInstrRefOpIndex())
                    : hash_combine(Digest, MO);
  }
  return Digest;
}

/// The last statements of one copy.
static Statements readStatements(InstrRange Copy) {
  Statements Found;
  SmallDenseMap<unsigned, unsigned> PositionOf;
  unsigned Position = 0;
  for (MachineInstr &MI : Copy) {
    Position += !MI.isMetaInstruction();
    if (unsigned Number = MI.peekDebugInstrNum())
      PositionOf[Number] = Position;
    if (MI.isDebugInstr())
      Found[{Position, subjectOf(MI)}] = {&MI, valueOf(MI, PositionOf), 1};
  }
  return Found;
}

void mergeDebugInstrs(MachineBasicBlock &Kept, ArrayRef<InstrRange> Copies) {
  Statements All = readStatements(Copies.front());
  size_t InKept = All.size();
  for (InstrRange Copy : Copies.drop_front())
    for (const auto &[Key, Said] : readStatements(Copy))
      if (auto [Known, IsNew] = All.insert({Key, Said}); !IsNew) {
        ++Known->second.Speakers;
        Known->second.Agreed &= Known->second.Value == Said.Value;
      }

  // The end of each position. Nothing may follow the first terminator.
  SmallVector<MachineBasicBlock::iterator, 16> Ends;
  for (MachineInstr &MI :
       make_range(Copies.front().begin(), Kept.getFirstTerminator()))
    if (!MI.isMetaInstruction())
      Ends.push_back(MI);
  Ends.push_back(Kept.getFirstTerminator());

  for (auto [Index, Entry] : enumerate(All)) {
    const auto &[Key, Said] = Entry;
    MachineInstr *Debug = Said.First;
    if (Index >= InKept)
      Debug = &insertClone(
          Kept, Ends[std::min<size_t>(Key.first, Ends.size() - 1)], *Debug);
    // A label or a PHI matters only on the paths that had it.
    if (!Said.Agreed ||
        (Debug->isDebugValueLike() && Said.Speakers != Copies.size()))
      setLocationUndef(*Debug);
  }
}

void salvageDebugInstrs(MachineBasicBlock &Empty,
                        ArrayRef<MachineBasicBlock *> Predecessors,
                        MachineBasicBlock &To) {
  SmallVector<MachineInstr *, 8> Debug(make_pointer_range(
      make_filter_range(Empty, std::mem_fn(&MachineInstr::isDebugInstr))));
  if (Debug.empty())
    return;
  bool OnlyWayIn = To.pred_size() == 1;
  bool AllTold = Debug.size() * Predecessors.size() <= MaxClones;
  if (!OnlyWayIn && AllTold)
    for (MachineBasicBlock *From : Predecessors) {
      AllTold &= From->succ_size() == 1;
      for (const MachineInstr *MI : Debug)
        if (From->succ_size() == 1 && !MI->isDebugLabel())
          insertClone(*From, From->getFirstTerminator(), *MI);
    }

  MachineBasicBlock::iterator Top = To.SkipPHIsAndLabels(To.begin());
  for (const MachineInstr *MI : Debug)
    if (OnlyWayIn || MI->isDebugLabel())
      insertClone(To, Top, *MI);
    // On an edge that has no room for it, the old value would seem to last.
    else if (!AllTold && MI->isDebugValueLike())
      setLocationUndef(insertClone(To, Top, *MI));
}

} // namespace refold
