// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A tie is free when its source dies there and can share a register with the
// result. So there are two cases.
//
// Some input dies: tie the one that fits best with where the result is going,
// and drop the tie if even that one clashes.
//
// None dies: reorder until one does, drop the tie, or tie a new register.

#include "TwoAddress/Improver.h"
#include "Support/StockOptions.h"
#include "TwoAddress/Preference.h"
#include "llvm/IR/Function.h"

using namespace llvm;

namespace refold::twoaddr {

bool Improver::improve(MachineInstr &MI) {
  if (MI.isInsertSubreg() || MI.isCall())
    return false;
  SmallVector<Tie, 2> Ties = openTies(MI);
  erase_if(Ties, [](const Tie &T) {
    return T.use().isUndef() || !T.use().getReg().isVirtual();
  });
  HasSeveralTies = Ties.size() > 1;
  if (Ties.empty() || (HasSeveralTies && !C.Gate.enabled(Rule::SeveralTies)))
    return false;

  static const auto *Reschedule = stockOption<bool>("twoaddr-reschedule");
  MayReorder = !Reordered.erase(&MI) && C.Live.knowsAllKills() &&
               (!Reschedule || *Reschedule);
  Past.standAt(MI);
  return any_of(Ties, [&](const Tie &T) {
    Candidates Inputs = candidates(T);
    if (all_of(Inputs, [](const Candidate &In) { return In.Survivor; }))
      return spareLiveSource(T, Inputs);
    return tieDyingInput(T, Inputs);
  });
}

/// The tied source comes first.
Improver::Candidates Improver::candidates(const Tie &T) const {
  const MachineInstr &MI = *T.MI;
  Register Source = T.use().getReg();
  Candidates Inputs{{T.UseIdx, Flow.survivor(Source, MI)}};
  if (!MI.isCommutable() || MI.isBundled())
    return Inputs;
  for (const MachineOperand &MO : MI.explicit_uses()) {
    if (!MO.isReg() || !MO.getReg().isVirtual() || MO.getReg() == Source ||
        MO.isTied() || MO.isUndef())
      continue;
    unsigned TiedIdx = T.UseIdx, Idx = MO.getOperandNo();
    if (C.TII.findCommutedOpIndices(MI, TiedIdx, Idx))
      Inputs.push_back({Idx, Flow.survivor(MO.getReg(), MI)});
  }
  return Inputs;
}

bool Improver::tieDyingInput(const Tie &T, const Candidates &Inputs) {
  std::optional<Preference> Lazy;
  auto Judge = [&]() -> const Preference & {
    return Lazy ? *Lazy : Lazy.emplace(C, Past, Flow, T);
  };
  bool SourceDies = !Inputs.front().Survivor;
  for (const Candidate &Other : drop_begin(Inputs)) {
    if (Other.Survivor)
      continue;
    std::optional<Rule> Why =
        SourceDies ? Judge().reasonToTie(T.MI->getOperand(Other.Idx).getReg())
                   : Rule::Commute;
    if (Why &&
        commute(C, T, Other.Idx, HasSeveralTies ? Rule::SeveralTies : *Why))
      SourceDies = true;
  }
  if (!SourceDies)
    return spareLiveSource(T, {Inputs.front()});

  if (!T.MI->isConvertibleTo3Addr())
    return false;
  std::optional<Rule> Why = Judge().reasonToUntie();
  return Why && convertToThreeAddress(C, T, *Why);
}

/// From the cheapest remedy to the dearest.
bool Improver::spareLiveSource(const Tie &T, const Candidates &Inputs) {
  struct Chance {
    Register Reg;
    InstrList Stretch;
    std::optional<Reordering> Sink;
  };
  SmallVector<Chance, 2> Chances;
  // Sunk without its tie, the result may take the source's register or another.
  // The tie is the surer way to the shortest encoding.
  bool ConvertFirst = C.Gate.enabled(Rule::SinkConverted) &&
                      !C.MF.getFunction().hasOptSize() &&
                      becomesShortLEA(C, *T.MI);
  for (const Candidate &In : Inputs) {
    InstrList Stretch = stretch(*T.MI, In.Survivor);
    if (Stretch.empty())
      continue;
    std::optional<Reordering> Sink = planSink(C, Stretch, In.Survivor);
    if (Sink && !Sink->Bold && !ConvertFirst &&
        reorder(Sink, Rule::SinkPastLastUse))
      return true;
    Chances.push_back({In.Survivor, std::move(Stretch), std::move(Sink)});
  }

  if (MachineInstr *New = convertToThreeAddress(C, T, Rule::ThreeAddress)) {
    Register Reg = Inputs.front().Survivor;
    if (C.Gate.enabled(Rule::SinkConverted))
      if (InstrList Stretch = stretch(*New, Reg); !Stretch.empty())
        if (auto Sink = planSink(C, Stretch, Reg);
            Sink && C.Gate.admit(Rule::SinkConverted, *New))
          apply(C, *Sink);
    return true;
  }

  for (const auto &[Reg, Stretch, Sink] : Chances) {
    auto Raise = planRaise(C, Past, Stretch, Reg);
    bool RaiseFirst = Raise && (!Sink || !Raise->Bold);
    if (RaiseFirst ? reorder(Raise, Rule::RaiseLastUse)
                   : reorder(Sink, Rule::SinkPastLastUse))
      return true;
  }
  if (unfoldLoad(C, T) || useX86Form(C, T))
    return true;
  if (!Chances.empty())
    C.Gate.missed(Rule::SinkPastLastUse, *T.MI,
                  "the source's last use depends on this instruction, or "
                  "moving it would cost another copy");
  return false;
}

InstrList Improver::stretch(MachineInstr &MI, Register Survivor) const {
  if (!MayReorder || !Flow.mayEndIn(Survivor, *MI.getParent()))
    return {};
  return stretchToLastUse(C, MI, Survivor);
}

bool Improver::reorder(const std::optional<Reordering> &Plan, Rule Why) {
  if (!Plan)
    return false;
  if (Plan->Bold)
    Why = Rule::MoveGroup;
  if (!C.Gate.enabled(Why))
    return false;
  const MachineInstr &MI = *Plan->Stretch.front();
  if (!C.Gate.admit(HasSeveralTies ? Rule::SeveralTies : Why, MI))
    return false;
  Reordered.insert(&MI);
  apply(C, *Plan);
  return true;
}

} // namespace refold::twoaddr
