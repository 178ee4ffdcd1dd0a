// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Check/Disjointness.h"
#include "Check/ScratchFunction.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/PseudoSourceValue.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace refold::check {

static std::optional<int64_t> sizeOf(const MachineMemOperand &Access) {
  LocationSize Size = Access.getSize();
  if (!Size.hasValue() || Size.isScalable())
    return std::nullopt;
  return Size.getValue().getFixedValue();
}

static bool rangesApart(int64_t A, std::optional<int64_t> SizeOfA, int64_t B,
                        std::optional<int64_t> SizeOfB) {
  return SizeOfA && SizeOfB && (A + *SizeOfA <= B || B + *SizeOfB <= A);
}

/// Accesses from two iterations of a loop name one IR value, but not one place.
static bool isFixedInCall(const llvm::Value &Pointer) {
  const auto *Computed = dyn_cast<Instruction>(&Pointer);
  return !Computed || Computed->getParent()->isEntryBlock();
}

bool Disjointness::apart(const MachineMemOperand &A,
                         const MachineMemOperand &B) const {
  const MachineFrameInfo &Frame = MF.getFrameInfo();
  auto Apart = [&](int64_t BaseOfA, int64_t BaseOfB) {
    return rangesApart(BaseOfA + A.getOffset(), sizeOf(A),
                       BaseOfB + B.getOffset(), sizeOf(B));
  };
  const PseudoSourceValue *PseudoA = A.getPseudoValue();
  const PseudoSourceValue *PseudoB = B.getPseudoValue();
  if (A.getValue() && B.getValue()) {
    int64_t OffsetA = 0, OffsetB = 0;
    const DataLayout &Layout = MF.getDataLayout();
    const llvm::Value *Base =
        GetPointerBaseWithConstantOffset(A.getValue(), OffsetA, Layout);
    if (Base == GetPointerBaseWithConstantOffset(B.getValue(), OffsetB, Layout))
      return isFixedInCall(*Base) && Apart(OffsetA, OffsetB);
    const llvm::Value *ObjectA = getUnderlyingObject(A.getValue());
    const llvm::Value *ObjectB = getUnderlyingObject(B.getValue());
    return ObjectA != ObjectB && isIdentifiedObject(ObjectA) &&
           isIdentifiedObject(ObjectB);
  }
  if (PseudoA && B.getValue())
    return !PseudoA->mayAlias(&Frame);
  if (PseudoB && A.getValue())
    return !PseudoB->mayAlias(&Frame);
  if (PseudoA && PseudoA == PseudoB)
    return Apart(0, 0);

  const auto *SlotA = dyn_cast_or_null<FixedStackPseudoSourceValue>(PseudoA);
  const auto *SlotB = dyn_cast_or_null<FixedStackPseudoSourceValue>(PseudoB);
  if (!SlotA || !SlotB)
    return false;
  int IndexA = SlotA->getFrameIndex(), IndexB = SlotB->getFrameIndex();
  // Only fixed objects, such as incoming arguments, can overlap one another.
  if (!Frame.isFixedObjectIndex(IndexA) || !Frame.isFixedObjectIndex(IndexB))
    return true;
  return Apart(Frame.getObjectOffset(IndexA), Frame.getObjectOffset(IndexB));
}

bool Disjointness::apart(Access A, Access B) {
  if (A.I.Accesses.empty() || B.I.Accesses.empty())
    return false;
  return all_of(A.I.Accesses,
                [&](const MachineMemOperand *OfA) {
                  return all_of(B.I.Accesses,
                                [&](const MachineMemOperand *OfB) {
                                  return apart(*OfA, *OfB);
                                });
                }) ||
         apartByOffset(A, B) || apartOnTarget(A, B);
}

const MachineInstr &Disjointness::rebuild(const Instr &I) {
  const MachineInstr *&MI = Rebuilt[&I];
  if (MI)
    return *MI;
  if (!ScratchMBB)
    ScratchMBB = &ScratchMF.addBlock();
  // Targets decline an instruction that has several memory operands.
  Instr Single = I;
  Single.Accesses = I.Accesses.take_front();
  MI = &ScratchMF.append(*ScratchMBB, Single);
  return *MI;
}

static bool isInput(const MachineOperand &MO) {
  return MO.isReg() && MO.isUse() && MO.getReg();
}

std::optional<Disjointness::Address> Disjointness::addressOf(const Instr &I) {
  auto [Known, IsNew] = Addresses.try_emplace(&I);
  if (!IsNew || I.Accesses.empty())
    return Known->second;
  Address Result;
  Result.Space = I.Accesses.front()->getAddrSpace();
  bool SizeScales = false;
  auto Cover = [&](LocationSize Size) {
    SizeScales |= Size.isScalable();
    Result.Size =
        std::max<int64_t>(Result.Size, Size.getValue().getKnownMinValue());
  };
  for (const MachineMemOperand *Access : I.Accesses) {
    if (!Access->getSize().hasValue())
      return std::nullopt;
    Cover(Access->getSize());
  }

  const TargetSubtargetInfo &Target = MF.getSubtarget();
  SmallVector<const MachineOperand *, 2> Bases;
  LocationSize Width = LocationSize::precise(0);
  if (!Target.getInstrInfo()->getMemOperandsWithOffsetWidth(
          rebuild(I), Bases, Result.Offset, Result.Scalable, Width,
          Target.getRegisterInfo()) ||
      Bases.size() != 1)
    return std::nullopt;
  if (Width.hasValue())
    Cover(Width);
  if (SizeScales && !Result.Scalable)
    return std::nullopt;
  if (Bases[0]->isFI())
    Result.Slot = Bases[0]->getIndex();
  else if (Bases[0]->isReg() && Bases[0]->getReg())
    Result.Input =
        count_if(I.Operands.take_front(Bases[0]->getOperandNo()), isInput);
  else
    return std::nullopt;
  return Known->second = Result;
}

/// The target takes a register that both read to hold one value.
bool Disjointness::apartOnTarget(Access A, Access B) {
  for (auto [OfA, X] : zip(make_filter_range(A.I.Operands, isInput), A.Inputs))
    for (auto [OfB, Y] :
         zip(make_filter_range(B.I.Operands, isInput), B.Inputs))
      if (OfA.getReg() == OfB.getReg() && X != Y)
        return false;
  // AMDGPU knows some answers in one order only.
  const TargetInstrInfo &TII = *MF.getSubtarget().getInstrInfo();
  return TII.areMemAccessesTriviallyDisjoint(rebuild(A.I), rebuild(B.I)) ||
         TII.areMemAccessesTriviallyDisjoint(rebuild(B.I), rebuild(A.I));
}

bool Disjointness::apartByOffset(Access A, Access B) {
  std::optional<Address> OfA = addressOf(A.I), OfB = addressOf(B.I);
  if (!OfA || !OfB || OfA->Scalable != OfB->Scalable ||
      OfA->Space != OfB->Space ||
      OfA->Input.has_value() != OfB->Input.has_value())
    return false;
  bool SameBase = OfA->Input ? A.Inputs[*OfA->Input] == B.Inputs[*OfB->Input]
                             : OfA->Slot == OfB->Slot;
  return SameBase &&
         rangesApart(OfA->Offset, OfA->Size, OfB->Offset, OfB->Size);
}

} // namespace refold::check
