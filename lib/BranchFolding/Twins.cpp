// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "BranchFolding/Twins.h"
#include "Machine/Motion.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineInstrBundle.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PseudoProbe.h"

using namespace llvm;

namespace refold {

/// Beyond this, plain accesses are described as "any memory".
static constexpr unsigned MaxMemoryOperands = 16;

static constexpr uint32_t FrameFlags =
    MachineInstr::FrameSetup | MachineInstr::FrameDestroy;

static uint64_t operandBits(const MachineOperand &MO) {
  if (MO.isReg())
    return MO.getReg().id();
  if (MO.isImm())
    return MO.getImm();
  if (MO.isGlobal())
    return reinterpret_cast<uintptr_t>(MO.getGlobal()) + MO.getOffset();
  if (MO.isCPI() || MO.isJTI() || MO.isFI())
    return MO.getIndex();
  return MO.isRegMask() ? 0 : uint64_t(hash_value(MO));
}

uint64_t twinHash(const MachineInstr &MI) {
  constexpr uint64_t OddMultiplier = 0x9e3779b97f4a7c15;
  uint64_t Hash = MI.getOpcode();
  for (const MachineOperand &MO : MI.operands())
    Hash = Hash * OddMultiplier + operandBits(MO);
  // DenseMap reserves the two highest keys.
  return (Hash * OddMultiplier) >> 1;
}

/// An instruction with those bundled behind it.
template <typename Instr> static auto bundleOf(Instr &MI) {
  return make_range(MI.getIterator(), getBundleEnd(MI.getIterator()));
}

/// A probe is known by the calls it was inlined through, and a call carries its
/// probe in its discriminator.
static bool sameProbe(const MachineInstr &A, const MachineInstr &B) {
  if (!A.isPseudoProbe() && !A.isCall(MachineInstr::IgnoreBundle))
    return true;
  const DILocation *X = A.getDebugLoc(), *Y = B.getDebugLoc();
  if (X == Y)
    return true;
  auto Probe = [](const DILocation *Loc) {
    return Loc && DILocation::isPseudoProbeDiscriminator(
                      Loc->getDiscriminator())
               ? Loc->getDiscriminator()
               : 0;
  };
  if (A.isPseudoProbe())
    return (X ? X->getInlinedAt() : nullptr) ==
           (Y ? Y->getInlinedAt() : nullptr);
  if (!Probe(X) && !Probe(Y))
    return true;
  return !A.getMF()->getFunction().getParent()->getNamedMetadata(
             PseudoProbeDescMetadataName) ||
         (Probe(X) == Probe(Y) && X->getInlinedAt() == Y->getInlinedAt());
}

static bool isOrdered(const MachineMemOperand *MMO) {
  return MMO->isAtomic() || MMO->isVolatile();
}

bool mayBecomeOne(const MachineInstr &A, const MachineInstr &B) {
  // Legality: the user asked for each copy to stay.
  if (A.getFlag(MachineInstr::NoMerge) || B.getFlag(MachineInstr::NoMerge))
    return false;
  // Legality: assembly may define labels, or count its own copies.
  if (A.isInlineAsm())
    return false;
  // Legality: the set of threads that execute it together would change.
  if (A.isConvergent(MachineInstr::IgnoreBundle) ||
      B.isConvergent(MachineInstr::IgnoreBundle))
    return false;
  // Legality: later passes find the prologue and epilogue by these flags.
  if ((A.getFlags() ^ B.getFlags()) & FrameFlags)
    return false;
  // Legality: the profile would be credited to the wrong call site.
  if (!sameProbe(A, B))
    return false;
  // Legality: no list of memory operands says both "anything" and "atomic".
  if (A.memoperands_empty() != B.memoperands_empty() &&
      (any_of(A.memoperands(), isOrdered) ||
       any_of(B.memoperands(), isOrdered)))
    return false;
  // Legality: only physical registers get a definition on the other path.
  if (any_of(zip(A.operands(), B.operands()), [](const auto &Pair) {
        const auto &[X, Y] = Pair;
        return X.isReg() && Y.isReg() && X.getReg().isVirtual() &&
               X.isUndef() != Y.isUndef();
      }))
    return false;
  return A.getPCSections() == B.getPCSections();
}

bool areTwins(const MachineInstr &A, const MachineInstr &B) {
  return A.isIdenticalTo(B) &&
         all_of(zip(bundleOf(A), bundleOf(B)), [](const auto &Pair) {
           return mayBecomeOne(std::get<0>(Pair), std::get<1>(Pair));
         });
}

bool differInUndef(const MachineInstr &A, const MachineInstr &B) {
  for (auto [X, Y] : zip(bundleOf(A), bundleOf(B)))
    for (auto [Mine, Theirs] : zip(X.operands(), Y.operands()))
      if (Mine.isReg() && Mine.isUndef() != Theirs.isUndef())
        return true;
  return false;
}

/// LLVM's own comparison overlooks the ordering.
static bool sameAccess(const MachineMemOperand &A, const MachineMemOperand &B) {
  return A == B && A.getSuccessOrdering() == B.getSuccessOrdering() &&
         A.getFailureOrdering() == B.getFailureOrdering() &&
         A.getSyncScopeID() == B.getSyncScopeID();
}

static void absorbMemoryOperands(MachineInstr &Kept,
                                 const MachineInstr &Dropped) {
  MachineFunction &MF = *Kept.getMF();
  if (Kept.memoperands_empty())
    return;
  if (Dropped.memoperands_empty())
    return Kept.dropMemRefs(MF);

  SmallVector<MachineMemOperand *, 4> All(Kept.memoperands());
  for (MachineMemOperand *New : Dropped.memoperands())
    if (none_of(All, [&](auto *Old) { return sameAccess(*Old, *New); }))
      All.push_back(New);
  if (All.size() == Kept.getNumMemOperands())
    return;
  if (All.size() > MaxMemoryOperands) {
    if (none_of(All, isOrdered))
      return Kept.dropMemRefs(MF);
    // Forget the places but keep each kind of access.
    SmallVector<MachineMemOperand *, 4> Kinds;
    for (MachineMemOperand *Old : All) {
      MachineMemOperand *New = MF.getMachineMemOperand(
          MachinePointerInfo(Old->getAddrSpace()), Old->getFlags(),
          Old->getMemoryType(), Old->getAlign(), AAMDNodes(), nullptr,
          Old->getSyncScopeID(), Old->getSuccessOrdering(),
          Old->getFailureOrdering());
      if (none_of(Kinds, [&](auto *Kind) { return sameAccess(*Kind, *New); }))
        Kinds.push_back(New);
    }
    All = std::move(Kinds);
  }
  // Passes that look at one operand look at the first.
  std::iter_swap(All.begin(),
                 std::max_element(All.begin(), All.end(), [](auto *A, auto *B) {
                   return isStrongerThan(B->getSuccessOrdering(),
                                         A->getSuccessOrdering());
                 }));
  Kept.setMemRefs(MF, All);
}

static void absorbOperandFlags(MachineOperand &Kept,
                               const MachineOperand &Dropped) {
  if (!Dropped.isUndef())
    Kept.setIsUndef(false);
  if (Kept.isUse() && !Dropped.isKill())
    Kept.setIsKill(false);
  if (Kept.isDef() && !Dropped.isDead())
    Kept.setIsDead(false);
  if (Kept.getReg().isPhysical() && !Dropped.isRenamable())
    Kept.setIsRenamable(false);
}

void absorbTwin(MachineInstr &KeptBundle, const MachineInstr &DroppedBundle) {
  for (auto [Kept, Dropped] :
       zip(bundleOf(KeptBundle), bundleOf(DroppedBundle))) {
    // Every other flag is a promise, which must hold on both paths.
    uint32_t Warnings =
        (Kept.getFlags() | Dropped.getFlags()) & MachineInstr::Unpredictable;
    Kept.setFlags((Kept.getFlags() & Dropped.getFlags()) | Warnings);
    for (auto [Mine, Theirs] : zip(Kept.operands(), Dropped.operands()))
      if (Mine.isReg())
        absorbOperandFlags(Mine, Theirs);
    absorbMemoryOperands(Kept, Dropped);
    if (Kept.getHeapAllocMarker() != Dropped.getHeapAllocMarker())
      Kept.setHeapAllocMarker(*Kept.getMF(), nullptr);
    if (!Kept.isPseudoProbe())
      Kept.setDebugLoc(DILocation::getMergedLocation(Kept.getDebugLoc(),
                                                     Dropped.getDebugLoc()));
    if (Dropped.peekDebugInstrNum())
      Kept.getMF()->substituteDebugValuesForInst(Dropped, Kept);
  }
}

/// Calls \p Visit on each variable location in \p Range, with a digest in which
/// an instruction of the range is known by its place instead of its number.
template <typename Fn> static void digestLocations(InstrRange Range, Fn Visit) {
  SmallDenseMap<unsigned, unsigned, 8> PlaceOf;
  unsigned Place = 0;
  for (MachineInstr &MI : Range) {
    Place += !MI.isMetaInstruction();
    if (unsigned Number = MI.peekDebugInstrNum())
      PlaceOf[Number] = Place;
    if (!MI.isDebugValueLike())
      continue;
    hash_code Digest =
        hash_combine(MI.getDebugVariable(), MI.getDebugLoc().getInlinedAt(),
                     MI.getDebugExpression(), MI.isIndirectDebugValue());
    for (const MachineOperand &MO : MI.debug_operands()) {
      unsigned Inside =
          MO.isDbgInstrRef() ? PlaceOf.lookup(MO.getInstrRefInstrIndex()) : 0;
      Digest = Inside ? hash_combine(Digest, Inside, MO.getInstrRefOpIndex())
                      : hash_combine(Digest, MO.getType(), operandBits(MO));
    }
    Visit(MI, uint64_t(Digest) >> 1);
  }
}

void absorbLocations(InstrRange Kept, InstrRange Dropped) {
  SmallDenseSet<uint64_t, 16> Given;
  digestLocations(
      Dropped, [&](MachineInstr &, uint64_t Digest) { Given.insert(Digest); });
  digestLocations(Kept, [&](MachineInstr &MI, uint64_t Digest) {
    if (!Given.contains(Digest))
      forgetLocation(MI);
  });
}

} // namespace refold
