// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Machine/MemOperands.h"
#include "Support/Trace.h"
#include "llvm/CodeGen/MachineFunction.h"

using namespace llvm;

namespace refold {

using MemFlags = MachineMemOperand::Flags;

/// The flags that a merged operand has only if both copies did.
static const MemFlags IntersectedFlags = MachineMemOperand::MONonTemporal |
                                         MachineMemOperand::MODereferenceable |
                                         MachineMemOperand::MOInvariant;

static bool hasFixedSize(const MachineMemOperand &MMO) {
  return MMO.getSize().hasValue() && !MMO.getSize().isScalable();
}

static bool canMerge(const MachineMemOperand &A, const MachineMemOperand &B) {
  if (declineIf((A.getFlags() ^ B.getFlags()) &
                    ~(IntersectedFlags | MachineMemOperand::MOVolatile),
                "one loads and one stores, or they differ in a target's flag"))
    return false;
  if (declineIf(A.getAddrSpace() != B.getAddrSpace(),
                "an operand names one address space"))
    return false;
  if (declineIf(A.isAtomic() && B.isAtomic() &&
                    A.getSyncScopeID() != B.getSyncScopeID(),
                "only the target knows which scope is the wider"))
    return false;
  return A.getSize() == B.getSize() || (hasFixedSize(A) && hasFixedSize(B));
}

static bool isOrdered(const MachineMemOperand *MMO) {
  return MMO->isAtomic() || MMO->isVolatile();
}

bool canMergeMemOperands(const MachineInstr &A, const MachineInstr &B) {
  if (declineIf(A.isPseudo() && A.memoperands_empty() != B.memoperands_empty(),
                "expansions of pseudo-instructions count on having an operand"))
    return false;
  if (A.memoperands_empty() || B.memoperands_empty())
    return require(none_of(A.memoperands(), isOrdered) &&
                       none_of(B.memoperands(), isOrdered),
                   "no list of operands says both 'anything' and 'atomic'");
  return std::equal(A.memoperands_begin(), A.memoperands_end(),
                    B.memoperands_begin(), B.memoperands_end(),
                    [](const MachineMemOperand *X, const MachineMemOperand *Y) {
                      return X == Y || canMerge(*X, *Y);
                    });
}

static MachineMemOperand *merge(MachineFunction &MF, const MachineMemOperand &A,
                                const MachineMemOperand &B) {
  const MachinePointerInfo &Here = A.getPointerInfo();
  const MachinePointerInfo &There = B.getPointerInfo();
  bool SamePlace = Here.V == There.V && Here.Offset == There.Offset &&
                   Here.StackID == There.StackID;
  Align Alignment = SamePlace ? std::min(A.getBaseAlign(), B.getBaseAlign())
                              : std::min(A.getAlign(), B.getAlign());

  MemFlags Flags = (A.getFlags() & B.getFlags()) |
                   ((A.getFlags() | B.getFlags()) & ~IntersectedFlags);
  bool SameSize = A.getSize() == B.getSize();
  // What was promised of fewer bytes need not hold for more.
  if (!SameSize)
    Flags &= ~IntersectedFlags;
  const MachineMemOperand &Wider =
      SameSize || A.getSize().getValue() > B.getSize().getValue() ? A : B;

  return MF.getMachineMemOperand(
      SamePlace ? Here : MachinePointerInfo(A.getAddrSpace()), Flags,
      Wider.getMemoryType(), Alignment,
      SameSize ? A.getAAInfo().intersect(B.getAAInfo()) : AAMDNodes(),
      A.getRanges() == B.getRanges() ? A.getRanges() : nullptr,
      (A.isAtomic() ? A : B).getSyncScopeID(),
      getMergedAtomicOrdering(A.getSuccessOrdering(), B.getSuccessOrdering()),
      getMergedAtomicOrdering(A.getFailureOrdering(), B.getFailureOrdering()));
}

void mergeMemOperands(MachineInstr &Kept, const MachineInstr &Dropped) {
  assert(canMergeMemOperands(Kept, Dropped) && "the copies are not equivalent");
  MachineFunction &MF = *Kept.getMF();
  if (Kept.memoperands_empty() || Dropped.memoperands_empty())
    return Kept.dropMemRefs(MF);
  SmallVector<MachineMemOperand *, 2> Merged;
  for (auto [A, B] : zip_equal(Kept.memoperands(), Dropped.memoperands()))
    Merged.push_back(A == B ? A : merge(MF, *A, *B));
  Kept.setMemRefs(MF, Merged);
}

} // namespace refold
