// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A tie is free when its source dies there and can share a register with the
// result. So there are two cases.
//
// Some input dies: tie the one that fits best with where the result is going,
// and drop the tie if even that one clashes.
//
// None dies: reorder until one does, drop the tie, or tie a new register.

#include "TwoAddress/TieOptimizer.h"
#include "Support/StockOptions.h"
#include "TwoAddress/TiePreference.h"
#include "llvm/IR/Function.h"

using namespace llvm;

namespace refold::twoaddr {

bool TieOptimizer::improve(MachineInstr &MI) {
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
  Events.setPosition(MI);
  return any_of(Ties, [&](const Tie &T) {
    Candidates Inputs = candidates(T);
    if (all_of(Inputs, [](const Candidate &In) { return In.Survivor; }))
      return avoidCopyOfLiveSource(T, Inputs);
    return tieDyingInput(T, Inputs);
  });
}

/// The tied source comes first.
TieOptimizer::Candidates TieOptimizer::candidates(const Tie &T) const {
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

bool TieOptimizer::tieDyingInput(const Tie &T, const Candidates &Inputs) {
  std::optional<TiePreference> Lazy;
  auto Preference = [&]() -> const TiePreference & {
    return Lazy ? *Lazy : Lazy.emplace(C, Events, Flow, T);
  };
  bool SourceDies = !Inputs.front().Survivor;
  for (const Candidate &Other : drop_begin(Inputs)) {
    if (Other.Survivor)
      continue;
    std::optional<Rule> Why =
        SourceDies
            ? Preference().reasonToTie(T.MI->getOperand(Other.Idx).getReg())
            : Rule::Commute;
    if (Why &&
        commute(C, T, Other.Idx, HasSeveralTies ? Rule::SeveralTies : *Why))
      SourceDies = true;
  }
  if (!SourceDies)
    return avoidCopyOfLiveSource(T, {Inputs.front()});

  if (!T.MI->isConvertibleTo3Addr())
    return false;
  std::optional<Rule> Why = Preference().reasonToUntie();
  return Why && convertToThreeAddress(C, T, *Why);
}

/// From the cheapest remedy to the dearest.
bool TieOptimizer::avoidCopyOfLiveSource(const Tie &T,
                                         const Candidates &Inputs) {
  struct LiveSource {
    Register Reg;
    InstrList Region;
    std::optional<Reordering> Sink;
  };
  SmallVector<LiveSource, 2> LiveSources;
  // Sunk without its tie, the result may take the source's register or another.
  // The tie is the surer way to the shortest encoding.
  bool ConvertFirst = C.Gate.enabled(Rule::SinkConverted) &&
                      !C.MF.getFunction().hasOptSize() &&
                      becomesShortLEA(C, *T.MI);
  for (const Candidate &In : Inputs) {
    InstrList Region = region(*T.MI, In.Survivor);
    if (Region.empty())
      continue;
    std::optional<Reordering> Sink = planSink(C, Region, In.Survivor);
    if (Sink && !Sink->Bold && !ConvertFirst &&
        reorder(Sink, Rule::SinkPastLastUse))
      return true;
    LiveSources.push_back({In.Survivor, std::move(Region), std::move(Sink)});
  }

  if (MachineInstr *New = convertToThreeAddress(C, T, Rule::ThreeAddress)) {
    Register Reg = Inputs.front().Survivor;
    if (C.Gate.enabled(Rule::SinkConverted))
      if (InstrList Region = region(*New, Reg); !Region.empty())
        if (auto Sink = planSink(C, Region, Reg);
            Sink && C.Gate.admit(Rule::SinkConverted, *New))
          apply(C, *Sink);
    return true;
  }

  for (const auto &[Reg, Region, Sink] : LiveSources) {
    auto Raise = planRaise(C, Events, Region, Reg);
    bool RaiseFirst = Raise && (!Sink || !Raise->Bold);
    if (RaiseFirst ? reorder(Raise, Rule::RaiseLastUse)
                   : reorder(Sink, Rule::SinkPastLastUse))
      return true;
  }
  if (unfoldLoad(C, T) || useX86Form(C, T))
    return true;
  if (!LiveSources.empty())
    C.Gate.missed(Rule::SinkPastLastUse, *T.MI,
                  "the source's last use depends on this instruction, or "
                  "moving it would cost another copy");
  return false;
}

InstrList TieOptimizer::region(MachineInstr &MI, Register Survivor) const {
  if (!MayReorder || !Flow.mayEndIn(Survivor, *MI.getParent()))
    return {};
  return regionToLastUse(C, MI, Survivor);
}

bool TieOptimizer::reorder(const std::optional<Reordering> &Plan, Rule Why) {
  if (!Plan || (Plan->Bold && !C.mayMoveGroups()))
    return false;
  if (Plan->Bold)
    Why = Rule::MoveGroup;
  if (!C.Gate.enabled(Why))
    return false;
  const MachineInstr &MI = *Plan->Region.front();
  if (!C.Gate.admit(HasSeveralTies ? Rule::SeveralTies : Why, MI))
    return false;
  Reordered.insert(&MI);
  apply(C, *Plan);
  return true;
}

} // namespace refold::twoaddr
