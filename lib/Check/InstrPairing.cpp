// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Check/InstrPairing.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

using namespace llvm;

namespace refold::check {

/// If both versions are this far ahead of each other, they have parted for
/// good.
constexpr unsigned MaxUnpaired = 128;

InstrPairing::InstrPairing(const Program &OldCode, const Program &NewCode,
                           ValueContext &Context, const Witness *Claims,
                           AttributeRefinement &Attributes,
                           const MachineFunction &MF,
                           ScratchFunction &ScratchMF)
    : Code{&OldCode, &NewCode}, Context(Context), Claims(Claims),
      Attributes(Attributes), Accesses(MF, ScratchMF), MF(MF) {
  StringRef Zeroing =
      MF.getFunction().getFnAttribute("zero-call-used-regs").getValueAsString();
  KeepsDeadValues = Claims && !Zeroing.empty() && Zeroing != "skip";
}

StringRef InstrPairing::difference(const Execution &Was,
                                   const Execution &Is) const {
  if (Code[Old]->shapeOf(*Was.Step) != Code[New]->shapeOf(*Is.Step) ||
      Was.Inputs.size() != Is.Inputs.size())
    return "a value comes from a different operation";
  for (auto [Had, Has] : zip(Was.Inputs, Is.Inputs))
    if (Had != Has && Had != Undefined)
      return Has == Undefined || Had % (1 << ResultBits) == DiscardedMark
                 ? "a real value is read as undefined (an undef, kill or dead "
                   "flag, or a live-in list, is wrong)"
                 : "an input has a different value";
  return {};
}

bool InstrPairing::areRelated(const Op &Was, const Op &Is) const {
  if (!Was.Source || !Is.Source)
    return Was.Source == Is.Source;
  return Was.Source->Desc == Is.Source->Desc &&
         (!Claims || Claims->standsFor(Is.Source->Id, Was.Source->Id));
}

bool InstrPairing::fits(const Execution &Was, const Execution &Is) const {
  if (!areRelated(*Was.Step, *Is.Step))
    return false;
  // Comparing the instructions is quicker than hashing them.
  const Instr *I = Was.Step->Source;
  return (I && Was.Inputs == Is.Inputs && *I == *Is.Step->Source) ||
         difference(Was, Is).empty();
}

Execution InstrPairing::read(const PairedState &State, Side S, const Op &Step) {
  State.Registers[S].readInputs(Step, Inputs[S]);
  return {&Step, Inputs[S], Context.newResult(), ++Clock};
}

Execution InstrPairing::keep(Execution E) {
  E.Inputs = E.Inputs.copy(Storage);
  return E;
}

Values InstrPairing::byOperand(const Execution &E) const {
  Values Result;
  ArrayRef<Value> Rest = E.Inputs;
  for (const MachineOperand &MO : E.Step->Operands)
    if (MO.isReg() && MO.isUse() && MO.getReg()) {
      size_t Count = Context.readsWholeRegisters() || MO.getReg().isVirtual()
                         ? 1
                         : Context.Locs.unitsOf(MO.getReg()).size();
      Result.push_back(hash_value(Rest.take_front(Count)));
      Rest = Rest.drop_front(Count);
    }
  return Result;
}

static bool accessesMemory(const Op &Step) {
  return Step.Does != Effect::None &&
         !(Step.Does == Effect::Load && Step.Source->Invariant);
}

/// Why two old executions must keep their order, if they must.
StringRef InstrPairing::conflict(const Execution &A, const Execution &B) {
  // Some targets' arithmetic writes its status register without saying so.
  auto SeesTraps = [&](const Op &Step) {
    return Step.MayRaise || Step.Does > Effect::Load ||
           (!Step.Source->Desc->mayRaiseFPException() &&
            any_of(Step.Operands, [&](const MachineOperand &MO) {
              return MO.isReg() && MO.isImplicit() &&
                     MO.getReg().isPhysical() &&
                     MF.getRegInfo().isReserved(MO.getReg());
            }));
  };
  for (auto [X, Y] : {std::pair(A.Step, B.Step), std::pair(B.Step, A.Step)}) {
    if (!X->Source || !Y->Source)
      return {};
    if (X->MayRaise && SeesTraps(*Y))
      return "an operation that may trap changed places with an effect";
    if (Attributes.movesStackPointer(*X->Source) && accessesMemory(*Y))
      return "an access moved past a change of the stack pointer";
  }
  if (!accessesMemory(*A.Step) || !accessesMemory(*B.Step))
    return {};
  Effect Lesser = std::min(A.Step->Does, B.Step->Does);
  Effect Greater = std::max(A.Step->Does, B.Step->Does);
  if (Greater == Effect::Load ||
      (Greater == Effect::Store &&
       Accesses.apart({*A.Step->Source, byOperand(A)},
                      {*B.Step->Source, byOperand(B)})))
    return {};
  if (Lesser == Effect::Load)
    return "a load moved past something that may change what it reads";
  return Greater == Effect::Store ? "stores that may overlap changed places"
                                  : "effects changed places";
}

Finding InstrPairing::pair(PairedState &State, const Execution &Was,
                           const Execution &Is) {
  StringRef Problem = Attributes.compare(*Was.Step, *Is.Step);
  for (const auto &[Other, PartnerTime] : State.Reordered)
    if (Problem.empty() && (Other.Time < Was.Time) != (PartnerTime < Is.Time))
      Problem = conflict(Was, Other);
  if (!Problem.empty())
    return VerifyFailure{Problem, Was.Step->Source, Is.Step->Source};
  auto Overtakes = [&](Side S, const Execution &E) {
    return !State.Unpaired[S].empty() && State.Unpaired[S][0].Time < E.Time;
  };
  if (Overtakes(Old, Was) || Overtakes(New, Is))
    State.Reordered.emplace_back(keep(Was), Is.Time);
  else if (State.isLevel())
    State.Reordered.clear();
  return std::nullopt;
}

Finding InstrPairing::advance(PairedState &State, const Op *(&Next)[2]) {
  Execution Runs[2] = {};
  // The version that is behind goes first.
  for (auto [S, Other] : {std::pair(Old, New), std::pair(New, Old)}) {
    if (!Next[S])
      continue;
    Runs[S] = read(State, S, *Next[S]);
    for (Execution &Ahead : State.Unpaired[Other]) {
      if (S == Old ? !fits(Runs[S], Ahead) : !fits(Ahead, Runs[S]))
        continue;
      Runs[Other] = Ahead;
      State.Unpaired[Other].erase(&Ahead);
      State.Registers[S].compute(*Next[S], Runs[Other].Result);
      Next[Other] = nullptr;
      return pair(State, Runs[Old], Runs[New]);
    }
  }
  if (Next[Old] && Next[New] && fits(Runs[Old], Runs[New])) {
    for (Side S : {Old, New})
      State.Registers[S].compute(*Next[S], Runs[Old].Result);
    return pair(State, Runs[Old], Runs[New]);
  }
  bool IsErased = Next[Old] && Claims && mayVanish(*Next[Old]) &&
                  Claims->isErased(Next[Old]->Source->Id);
  if (IsErased)
    Next[New] = nullptr;
  for (Side S : {Old, New})
    if (Next[S]) {
      State.Registers[S].compute(*Next[S], Runs[S].Result);
      if (!IsErased)
        State.Unpaired[S].push_back(keep(Runs[S]));
    }
  if (std::min(State.Unpaired[Old].size(), State.Unpaired[New].size()) >
      MaxUnpaired)
    return explain(State);
  return std::nullopt;
}

Finding InstrPairing::compareDecisions(PairedState &State, const Op &Was,
                                       const Op &Is) {
  Execution Had = read(State, Old, Was), Has = read(State, New, Is);
  if (Was.Function == Is.Function && Had.Inputs == Has.Inputs &&
      (Was.Function || *Was.Source == *Is.Source))
    return std::nullopt;
  StringRef Problem = difference(Had, Has);
  if (Problem.empty())
    return std::nullopt;
  return VerifyFailure{Problem, Was.Source, Is.Source};
}

Finding InstrPairing::runDecisions(PairedState &State, const Op &Was,
                                   const Op &Is) {
  Value Result = Context.newResult();
  State.Registers[Old].compute(Was, Result);
  State.Registers[New].compute(Is, Result);
  for (const Execution &Hoisted : State.Unpaired[New])
    if (const Instr *I = Hoisted.Step->Source; I && I->Convergent)
      return VerifyFailure{"a convergent operation moved above a branch",
                           nullptr, I};
  ++Clock;
  return pair(State, {&Was, Inputs[Old], Result, Clock},
              {&Is, Inputs[New], Result, Clock});
}

bool InstrPairing::mayVanish(const Op &Step) const {
  return Step.Source && Step.Does <= Effect::Load && !Step.MayRaise &&
         !KeepsDeadValues;
}

Finding InstrPairing::dropUnpairedOld(PairedState &State, Finding &Doubt) {
  if (State.Unpaired[Old].empty())
    return std::nullopt;
  if (!all_of(State.Unpaired[Old],
              [&](const Execution &E) { return mayVanish(*E.Step); }))
    return explain(State);
  if (!Doubt)
    Doubt = explain(State);
  State.Unpaired[Old].clear();
  return std::nullopt;
}

/// The tables leave out traps, so only what they call a move, a constant or
/// plain arithmetic counts, and an idiom that ignores its inputs.
bool InstrPairing::isHarmless(const Op &Step) {
  if (!mayVanish(Step) || Step.Does != Effect::None)
    return false;
  const MCInstrDesc &Desc = *Step.Source->Desc;
  auto Inputs = make_filter_range(Step.Operands, [](const MachineOperand &MO) {
    return MO.isReg() && MO.isUse() && MO.getReg();
  });
  const TargetInstrInfo &TII = *MF.getSubtarget().getInstrInfo();
  return Desc.isMoveImmediate() || Desc.isMoveReg() ||
         Desc.isRematerializable() || Desc.isCommutable() ||
         (Inputs.empty()
              ? TII.getName(Desc.getOpcode()).contains("MOV")
              : all_of(Inputs, std::mem_fn(&MachineOperand::isUndef))) ||
         TII.isAsCheapAsAMove(Accesses.rebuild(*Step.Source));
}

void InstrPairing::dropSpeculated(PairedState &State, bool AtEnd) {
  auto &Unpaired = State.Unpaired[New];
  for (size_t Index = Unpaired.size(); Index-- != 0;) {
    auto IsResult = [&](Value V) {
      return V >> ResultBits == Unpaired[Index].Result >> ResultBits;
    };
    const RegisterFile &Registers = State.Registers[New];
    bool IsNeeded =
        !AtEnd &&
        (any_of(Registers.Physical, IsResult) ||
         any_of(make_second_range(Registers.Virtual), IsResult) ||
         any_of(drop_begin(Unpaired, Index + 1), [&](const Execution &Later) {
           return any_of(Later.Inputs, IsResult);
         }));
    if (!IsNeeded && isHarmless(*Unpaired[Index].Step))
      Unpaired.erase(Unpaired.begin() + Index);
  }
}

Finding InstrPairing::explain(const PairedState &State) const {
  for (const Execution &Was : State.Unpaired[Old])
    for (const Execution &Is : State.Unpaired[New])
      if (areRelated(*Was.Step, *Is.Step))
        return VerifyFailure{difference(Was, Is), Was.Step->Source,
                             Is.Step->Source};
  for (Side S : {Old, New})
    for (const Execution &E : State.Unpaired[S])
      if (E.Step->Does > Effect::Load)
        return VerifyFailure{"an effect is missing, added or out of order",
                             S == Old ? E.Step->Source : nullptr,
                             S == New ? E.Step->Source : nullptr};
  if (!State.Unpaired[Old].empty())
    return VerifyFailure{"an operation that is needed is gone",
                         State.Unpaired[Old][0].Step->Source};
  if (State.Unpaired[New].empty())
    return std::nullopt;
  const Op &Extra = *State.Unpaired[New][0].Step;
  return VerifyFailure{
      Extra.Does == Effect::Load
          ? "a load now runs on a path that did not make it"
          : "an operation may now trap on a path that did not run it",
      nullptr, Extra.Source};
}

} // namespace refold::check
