// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Check/Executor.h"
#include <numeric>

using namespace llvm;

namespace refold::check {

Executor::Executor(const Program &Code, const Locations &Locs,
                   bool TrustLiveness, bool TrackFloatStatus)
    : Code(Code), Values(Code, Locs), Locs(Locs), TrustLiveness(TrustLiveness),
      TrackFloatStatus(TrackFloatStatus), State(Locs.size()) {
  std::iota(State.begin(), State.end(), 0);
  PhysicalResults.reserve(2 * Code.Segments.size() * Locs.numPhysical());
  PhysicalResults.append(State.begin(), State.begin() + Locs.numPhysical());
}

Value Executor::read(const MachineOperand &Use) {
  Register Reg = Use.getReg();
  if (Use.isUndef() || !Reg)
    return Values.undefined();
  if (Reg.isVirtual())
    return Values.extract(State[Locs.ofVirtual(Reg)], Use.getSubReg());
  ArrayRef<Location> Units = Locs.unitsOf(Reg);
  if (Units.size() == 1)
    return State[Units[0]];
  SmallVector<Value, 8> Parts;
  Parts.resize_for_overwrite(Units.size());
  for (unsigned Index = 0; Index != Units.size(); ++Index)
    Parts[Index] = State[Units[Index]];
  return Values.tuple(Parts);
}

void Executor::set(Register Reg, Value V) {
  if (Reg.isVirtual()) {
    Location L = Locs.ofVirtual(Reg);
    if (State[L] == L)
      WrittenVirtual.push_back(L);
    State[L] = V;
    return;
  }
  ArrayRef<Location> Units = Locs.unitsOf(Reg);

  for (unsigned Index = 0; Index != Units.size(); ++Index)
    if (!Locs.isConstant(Units[Index]))
      State[Units[Index]] = Values.part(V, Index, Units.size());
}

void Executor::write(const MachineOperand &Def, Value V) {
  Register Reg = Def.getReg();
  if (Reg.isVirtual() && Def.getSubReg())
    V = Values.insert(Def.isUndef() ? Values.undefined()
                                    : State[Locs.ofVirtual(Reg)],
                      V, Def.getSubReg());
  set(Reg, V);
}

void Executor::forget(Register Reg) {
  if (Reg.isVirtual())
    return set(Reg, Values.undefined());
  for (Location Unit : Locs.unitsOf(Reg))
    if (!Locs.alwaysLive(Unit))
      State[Unit] = Values.undefined();
}

void Executor::applyKills(const Op &Step) {
  auto PartlyRedefined = [&](Register Reg) {
    return any_of(Step.Operands, [&](const MachineOperand &MO) {
      return MO.isReg() && MO.getSubReg() && MO.isDef() && MO.getReg() == Reg;
    });
  };
  for (const MachineOperand &MO : Step.Operands)
    if (MO.isReg() && MO.isKill() && !MO.isUndef() && TrustLiveness &&
        !(MO.getReg().isVirtual() && PartlyRedefined(MO.getReg())))
      forget(MO.getReg());
}

/// A unit is dead only if no def of it says otherwise.
void Executor::applyDeadDefs(const Op &Step) {
  if (!TrustLiveness)
    return;
  auto KeepsAlive = [&](Location Unit) {
    return any_of(Step.Operands, [&](const MachineOperand &MO) {
      return MO.isReg() && MO.isDef() && !MO.isDead() &&
             MO.getReg().isPhysical() &&
             is_contained(Locs.unitsOf(MO.getReg()), Unit);
    });
  };
  for (const MachineOperand &MO : Step.Operands) {
    if (!MO.isReg() || !MO.isDead() || MO.getSubReg())
      continue;
    if (MO.getReg().isVirtual())
      forget(MO.getReg());
    else
      for (Location Unit : Locs.unitsOf(MO.getReg()))
        if (!Locs.alwaysLive(Unit) && !KeepsAlive(Unit))
          State[Unit] = Values.undefined();
  }
}

void Executor::clobber(const uint32_t *RegMask) {
  if (std::exchange(LastMask, RegMask) != RegMask) {
    Clobbered.clear();
    for (Location Unit = FirstUnit; Unit != Locs.numPhysical(); ++Unit)
      if (!Locs.alwaysLive(Unit) && !Locs.survives(Unit, RegMask))
        Clobbered.push_back(Unit);
  }
  for (Location Unit : Clobbered)
    State[Unit] = Values.undefined();
}

void Executor::compute(const Op &Step) {
  SmallVector<Value, 16> Inputs;
  SmallVector<const MachineOperand *, 8> Defs;
  const uint32_t *RegMask = nullptr;
  bool AnyKill = false, AnyDead = false;
  for (const MachineOperand &MO : Step.Operands) {
    if (MO.isRegMask())
      RegMask = MO.getRegMask();
    if (!MO.isReg() || !MO.getReg())
      continue;
    if (MO.isDef())
      Defs.push_back(&MO);
    else
      Inputs.push_back(read(MO));
    AnyKill |= MO.isKill();
    AnyDead |= MO.isDead();
  }
  Inputs.push_back(Step.Does == Effect::None ? Values.undefined()
                                             : State[Memory]);
  Value Apply = Values.apply(&Step - Code.Ops.data(), Inputs);

  if (Step.Does > Effect::Load)
    State[Memory] = Values.event(State[Memory], Apply);
  if (TrackFloatStatus && (Step.MayRaise || Step.Does == Effect::Unknown))
    State[FloatStatus] = Values.floatEvent(State[FloatStatus], Apply);
  if (Step.Decides)
    State[Decision] = Apply;
  // What follows a predicated return runs only if it did nothing.
  if (Step.Kind == OpKind::Exit)
    return;

  if (AnyKill)
    applyKills(Step);
  if (RegMask)
    clobber(RegMask);
  for (unsigned Index = 0; Index != Defs.size(); ++Index)
    write(*Defs[Index], Values.result(Apply, Index));
  if (AnyDead)
    applyDeadDefs(Step);
}

void Executor::step(const Op &Step) {
  ArrayRef<MachineOperand> Operands = Step.Operands;
  Value Result = Values.undefined();
  switch (Step.Kind) {
  case OpKind::Compute:
  case OpKind::Exit:
    return compute(Step);
  case OpKind::Phis: {
    SmallVector<Value, 8> Incoming;
    for (unsigned Use = 1; Use < Operands.size(); Use += 2)
      Incoming.push_back(read(Operands[Use]));
    for (auto [Index, V] : enumerate(Incoming))
      write(Operands[2 * Index], V);
    return;
  }
  case OpKind::Undefine:
    break;
  case OpKind::Copy:
    Result = read(Operands[1]);
    break;
  case OpKind::Insert:
    Result = read(Operands[1]);
    Result = Values.insert(Result, read(Operands[2]), Operands[3].getImm());
    break;
  case OpKind::Sequence:
    for (unsigned Use = 1; Use + 1 < Operands.size(); Use += 2)
      if (Operands[Use + 1].isImm() && !Operands[Use].isUndef())
        Result = Values.insert(Result, read(Operands[Use]),
                               Operands[Use + 1].getImm());
    break;
  }
  applyKills(Step);
  write(Operands[0], Result);
  applyDeadDefs(Step);
}

void Executor::enter(const Block &B) {
  if (!TrustLiveness)
    return;
  Locs.markLiveIns(B, LiveIn);
  Value Undefined = Values.undefined();
  for (Location Unit = FirstUnit, End = Locs.numPhysical(); Unit != End; ++Unit)
    State[Unit] = LiveIn[Unit] ? State[Unit] : Undefined;
}

Run Executor::execute(SegmentId First, unsigned NumSegments) {
  Run R{First, NumSegments};
  // The constructor stored this outcome first.
  if (NumSegments == 0)
    return R;
  forEachSegment(R, [&](SegmentId Id) {
    const Segment &S = Code.Segments[Id];
    if (Code.startsBlock(Id))
      enter(*S.Home);
    for (const Op &Step : Code.ops(S))
      step(Step);
  });

  auto PhysicalEnd = State.begin() + Locs.numPhysical();
  R.Physical = PhysicalResults.size();
  PhysicalResults.append(State.begin(), PhysicalEnd);
  std::iota(State.begin(), PhysicalEnd, 0);

  sort(WrittenVirtual);
  R.VirtualBegin = VirtualResults.size();
  for (Location L : WrittenVirtual)
    if (State[L] != L)
      VirtualResults.emplace_back(L, std::exchange(State[L], L));
  R.VirtualEnd = VirtualResults.size();
  WrittenVirtual.clear();
  return R;
}

Value Executor::valueAfter(const Run &R, Location L) const {
  if (!Locs.isVirtual(L))
    return physicalAfter(R, L);
  auto Writes = virtualWrites(R);
  const auto *Write = lower_bound(Writes, std::pair(L, Value(0)));
  return Write != Writes.end() && Write->first == L ? Write->second : L;
}

} // namespace refold::check
