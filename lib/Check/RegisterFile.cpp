// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Check/RegisterFile.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"

using namespace llvm;

namespace refold::check {

/// Leaves room for the units of the widest register.
constexpr unsigned UnitBits = 8;

ValueContext::ValueContext(const Locations &Locs, bool TrustsLiveness, Stage At)
    : Locs(Locs), TrustsLiveness(TrustsLiveness), At(At),
      Initial(map_range(seq(Locs.numPhysical()), initialValue)),
      LastStep(Locs.size()) {}

Value ValueContext::extract(Value Whole, unsigned SubReg) const {
  if (!SubReg)
    return Whole;
  LaneBitmask Read = Locs.TRI.getSubRegIndexLaneMask(SubReg);
  for (unsigned Steps = 0; Steps != LaneBitmask::BitWidth; ++Steps) {
    auto Known = Insertions.find(Whole);
    if (Known == Insertions.end())
      break;
    const Insertion &Last = Known->second;
    if (Last.SubReg == SubReg)
      return Last.Lanes;
    if ((Locs.TRI.getSubRegIndexLaneMask(Last.SubReg) & Read).any())
      break;
    Whole = Last.Whole;
  }
  return Whole == Undefined ? Undefined : mix(Whole, SubReg) >> 1;
}

Value ValueContext::insert(Value Whole, Value Lanes, unsigned SubReg) {
  if (!SubReg)
    return Lanes;
  if (Lanes == extract(Whole, SubReg))
    return Whole;
  // The shift keeps clear of DenseMap's reserved keys.
  Value Result = mix(mix(Whole + 1, Lanes), SubReg) >> 1;
  Insertions[Result] = {Whole, Lanes, SubReg};
  return Result;
}

Value RegisterFile::get(Location L) const {
  if (L < Physical.size())
    return Physical[L];
  auto Known = Virtual.find(L);
  return Known == Virtual.end() ? initialValue(L) : Known->second;
}

void RegisterFile::enter(const Block &B) {
  if (!Context->TrustsLiveness)
    return;
  BitVector Dead;
  Context->Locs.markLiveIns(B, Dead);
  for (Location Unit : Dead.flip().set_bits())
    Physical[Unit] = Undefined;
}

Value RegisterFile::read(const MachineOperand &Use) const {
  Register Reg = Use.getReg();
  if (Use.isUndef() || !Reg)
    return Undefined;
  if (Reg.isVirtual())
    return Context->extract(get(Context->Locs.ofVirtual(Reg)), Use.getSubReg());
  ArrayRef<Location> Units = Context->Locs.unitsOf(Reg);
  Value First = Physical[Units[0]], Result = First;
  for (unsigned Index = 1; Index != Units.size(); ++Index)
    if (Value V = Physical[Units[Index]]; V != (First ? First + Index : First))
      Result = mix(Result + Index, V) >> 1;
  return Result;
}

void RegisterFile::readInputs(const Op &Step, Values &Inputs) const {
  Inputs.clear();
  for (const MachineOperand &MO : Step.Operands) {
    if (!MO.isReg() || MO.isDef() || !MO.getReg())
      continue;
    if (Context->readsWholeRegisters() || MO.getReg().isVirtual())
      Inputs.push_back(read(MO));
    else
      for (Location Unit : Context->Locs.unitsOf(MO.getReg()))
        Inputs.push_back(MO.isUndef() ? Undefined : Physical[Unit]);
  }
}

void RegisterFile::write(const MachineOperand &Def, Value V) {
  const Locations &Locs = Context->Locs;
  Register Reg = Def.getReg();
  if (Reg.isVirtual()) {
    Location L = Locs.ofVirtual(Reg);
    if (Def.getSubReg())
      V = Context->insert(Def.isUndef() ? Undefined : get(L), V,
                          Def.getSubReg());
    Virtual[L] = V;
    return;
  }
  for (Location Unit : Locs.unitsOf(Reg)) {
    if (!Locs.isConstant(Unit))
      Physical[Unit] = V;
    V += V != Undefined;
  }
}

void RegisterFile::forget(Register Reg) {
  const Locations &Locs = Context->Locs;
  if (Reg.isVirtual())
    return set(Locs.ofVirtual(Reg), Undefined);
  for (Location Unit : Locs.unitsOf(Reg))
    if (!Locs.alwaysLive(Unit))
      Physical[Unit] = Undefined;
}

void RegisterFile::applyKills(const Op &Step) {
  auto PartlyRedefined = [&](Register Reg) {
    return any_of(Step.Operands, [&](const MachineOperand &MO) {
      return MO.isReg() && MO.getSubReg() && MO.isDef() && MO.getReg() == Reg;
    });
  };
  for (const MachineOperand &MO : Step.Operands)
    if (MO.isRegMask())
      for (Location Unit : Context->Locs.clobberedBy(MO.getRegMask()))
        Physical[Unit] = Undefined;
    else if (MO.isReg() && MO.isKill() && !MO.isUndef() &&
             Context->TrustsLiveness &&
             !(MO.getReg().isVirtual() && PartlyRedefined(MO.getReg())))
      forget(MO.getReg());
}

/// A unit is dead only if no def of it says otherwise.
void RegisterFile::applyDeadDefs(const Op &Step) {
  const Locations &Locs = Context->Locs;
  auto KeepsAlive = [&](Location Unit) {
    return any_of(Step.Operands, [&](const MachineOperand &MO) {
      return MO.isReg() && MO.isDef() && !MO.isDead() &&
             MO.getReg().isPhysical() &&
             is_contained(Locs.unitsOf(MO.getReg()), Unit);
    });
  };
  for (const MachineOperand &MO : Step.Operands) {
    if (!MO.isReg() || !MO.isDead() || MO.getSubReg() ||
        !Context->TrustsLiveness)
      continue;
    if (MO.getReg().isVirtual())
      forget(MO.getReg());
    else
      for (Location Unit : Locs.unitsOf(MO.getReg()))
        if (!Locs.alwaysLive(Unit) && !KeepsAlive(Unit))
          Physical[Unit] = Undefined;
  }
}

void RegisterFile::compute(const Op &Step, Value Result) {
  // What follows a predicated return runs only if it did nothing.
  if (Step.Kind == OpKind::Exit)
    return;
  applyKills(Step);
  bool AnyDead = false;
  for (const MachineOperand &MO : Step.Operands)
    if (MO.isReg() && MO.isDef() && MO.getReg()) {
      write(MO, Result);
      Result += 1 << UnitBits;
      AnyDead |= MO.isDead();
    }
  if (AnyDead)
    applyDeadDefs(Step);
}

void RegisterFile::transfer(const Op &Step) {
  ArrayRef<MachineOperand> Operands = Step.Operands;
  if (Step.Kind == OpKind::Kill) {
    SmallVector<std::pair<Location, Value>, 8> Kept;
    for (const MachineOperand &Use : Operands)
      if (Use.isReg() && Use.isUse() && !Use.isUndef())
        for (Location Unit : Context->Locs.unitsOf(Use.getReg()))
          Kept.emplace_back(Unit, Physical[Unit]);
    for (const MachineOperand &Def : Operands)
      if (Def.isReg() && Def.isDef())
        forget(Def.getReg());
    for (auto [Unit, V] : Kept)
      Physical[Unit] = V;
    return;
  }
  Value Result = Undefined;
  if (Step.Kind == OpKind::Copy)
    Result = read(Operands[1]);
  else if (Step.Kind == OpKind::Insert)
    Result = Context->insert(read(Operands[1]), read(Operands[2]),
                             Operands[3].getImm());
  else if (Step.Kind == OpKind::Sequence)
    for (unsigned Use = 1; Use + 1 < Operands.size(); Use += 2)
      if (Operands[Use + 1].isImm() && !Operands[Use].isUndef())
        Result = Context->insert(Result, read(Operands[Use]),
                                 Operands[Use + 1].getImm());
  applyKills(Step);
  write(Operands[0], Result);
  if (Operands[0].isDead())
    applyDeadDefs(Step);
}

} // namespace refold::check
