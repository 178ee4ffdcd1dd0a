// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Check/Locations.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace refold::check {

/// ARM's d16 to d31 are one unit each, and d0 to d15 two. A value may move from
/// one kind to the other, so the former count twice.
unsigned Locations::locationsPerUnit(MCRegister Root) const {
  return IsARM && TRI.getName(Root)[0] == 'D' ? 2 : 1;
}

void Locations::add(MCRegister Reg) {
  if (!unitsOf(Reg).empty())
    return;
  SmallVector<std::pair<LaneBitmask, Location>, 8> Lanes;
  for (MCRegUnitMaskIterator It(Reg, &TRI); It.isValid(); ++It) {
    auto [Unit, Mask] = *It;
    Location &L = UnitLocation[static_cast<unsigned>(Unit)];
    MCRegister Root = *MCRegUnitRootIterator(Unit, &TRI);
    unsigned Count = locationsPerUnit(Root);
    if (!L) {
      L = Owner.size();
      Owner.insert(Owner.end(), Count, Root);
    }
    for (Location Part : seq(L, L + Count))
      Lanes.emplace_back(Mask, Part);
  }
  sort(Lanes);
  RegisterUnits[Reg.id()] = {UnitLists.size(), Lanes.size()};
  append_range(UnitLists, make_second_range(Lanes));
  Mentioned.push_back(Reg);
}

void Locations::addDelivered(const MachineFunction &MF) {
  const Function &F = MF.getFunction();
  const llvm::Constant *Personality =
      F.hasPersonalityFn() ? F.getPersonalityFn() : nullptr;
  const TargetLowering &Lowering = *MF.getSubtarget().getTargetLowering();
  for (Register Reg : {Lowering.getExceptionPointerRegister(Personality),
                       Lowering.getExceptionSelectorRegister(Personality)})
    if (Reg) {
      add(Reg.asMCReg());
      Delivered.push_back(Reg.asMCReg());
    }
}

/// Until the prologue exists, any register is free to use.
void Locations::addCalleeSaved(const MachineFunction &MF) {
  const MachineFrameInfo &Frame = MF.getFrameInfo();
  if (!Frame.isCalleeSavedInfoValid())
    return;
  for (const MCPhysReg *Reg = MF.getRegInfo().getCalleeSavedRegs(); *Reg;
       ++Reg) {
    if (none_of(TRI.regunits(*Reg), [&](auto Unit) {
          return UnitLocation[static_cast<unsigned>(Unit)] != 0;
        }))
      continue;
    add(*Reg);
    auto Saved = find_if(Frame.getCalleeSavedInfo(), [&](const auto &Info) {
      return TRI.regsOverlap(Info.getReg(), *Reg);
    });
    bool Pristine = Saved == Frame.getCalleeSavedInfo().end();
    if (Pristine || Saved->isRestored())
      Preserved.push_back(*Reg);
    AlwaysLive.resize(numPhysical());
    if (Pristine)
      for (Location Unit : unitsOf(*Reg))
        AlwaysLive.set(Unit);
  }
}

Locations::Locations(const MachineFunction &MF, const FunctionSnapshot &Old,
                     const FunctionSnapshot &New)
    : TRI(*MF.getSubtarget().getRegisterInfo()),
      IsARM(MF.getTarget().getTargetTriple().isARM() ||
            MF.getTarget().getTargetTriple().isThumb()),
      NumVirtual(std::max(Old.NumVirtualRegs, New.NumVirtualRegs)),
      UnitLocation(TRI.getNumRegUnits()), Owner(1),
      RegisterUnits(TRI.getNumRegs()) {
  for (const FunctionSnapshot *Code : {&Old, &New})
    for (const Instr &I : Code->Instrs)
      for (const MachineOperand &MO : I.Operands)
        if (MO.isReg() && MO.getReg().isPhysical() &&
            unitsOf(MO.getReg()).empty())
          add(MO.getReg().asMCReg());
  if (any_of(Old.Blocks, [](const Block &B) { return B.IsPad; }))
    addDelivered(MF);
  addCalleeSaved(MF);

  AlwaysLive.resize(numPhysical());
  AlwaysLive.set(0);
  Constant.resize(numPhysical());
  for (MCRegister Reg : Mentioned) {
    bool IsConstant = TRI.isConstantPhysReg(Reg);
    if (!IsConstant && !MF.getRegInfo().isReserved(Reg))
      continue;
    Preserved.push_back(Reg);
    for (Location Unit : unitsOf(Reg)) {
      AlwaysLive.set(Unit);
      Constant[Unit] = Constant[Unit] || IsConstant;
    }
  }
}

ArrayRef<Location> Locations::clobberedBy(const uint32_t *RegMask) const {
  if (std::exchange(LastMask, RegMask) != RegMask) {
    Clobbered.clear();
    for (Location Unit = 1; Unit != numPhysical(); ++Unit)
      if (!alwaysLive(Unit) &&
          MachineOperand::clobbersPhysReg(RegMask, Owner[Unit]))
        Clobbered.push_back(Unit);
  }
  return Clobbered;
}

void Locations::markLiveIns(const Block &B, BitVector &Live) const {
  Live = AlwaysLive;
  for (const auto &LiveIn : B.LiveIns)
    for (MCRegUnitMaskIterator It(LiveIn.PhysReg, &TRI); It.isValid(); ++It)
      if (auto [Unit, Mask] = *It;
          Mask.none() || (Mask & LiveIn.LaneMask).any()) {
        Location L = UnitLocation[static_cast<unsigned>(Unit)];
        Live.set(L, L + locationsPerUnit(Owner[L]));
      }
}

} // namespace refold::check
