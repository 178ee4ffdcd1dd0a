// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A tie is free when its source dies there and can share a register with the
// result. So there are two cases.
//
// Some input dies: tie the one that fits best with where the result is going,
// and drop the tie if even that one clashes.
//
// None dies: reorder until one does, drop the tie, or load into a new register.

#include "TwoAddress/Improver.h"
#include "Support/StockOptions.h"

using namespace llvm;

namespace refold::twoaddr {

static bool mayReschedule() {
  static const auto *Option = stockOption<bool>("twoaddr-reschedule");
  return !Option || *Option;
}

static const cl::opt<unsigned> *cycleLimit() {
  static const auto *Option = stockOption<unsigned>("dataflow-edge-limit");
  return Option;
}

bool Improver::improve(MachineInstr &MI) {
  if (MI.isInsertSubreg() || MI.isRegSequence() || MI.isCall())
    return false;
  SmallVector<Tie, 2> Ties = openTies(MI);
  erase_if(Ties, [](const Tie &T) { return T.use().isUndef(); });
  if (Ties.size() > 1 && !C.Gate.enabled(Rule::SeveralTies))
    return false;
  Past.advanceTo(MI);
  return any_of(Ties, [&](const Tie &T) {
    return T.use().getReg().isVirtual() && improveTie(T);
  });
}

bool Improver::improveTie(const Tie &T) {
  Candidates Inputs = candidates(T);
  if (any_of(Inputs, [](const Candidate &In) { return !In.Survivor; }))
    return overwriteDying(T, Inputs);
  return spareLiveSource(T, Inputs);
}

/// The tied source comes first.
Improver::Candidates Improver::candidates(const Tie &T) const {
  const MachineInstr &MI = *T.MI;
  Register Source = T.use().getReg();
  Candidates Inputs{{T.UseIdx, Source, Flow.survivor(Source, MI)}};
  if (!MI.isCommutable() || MI.isBundled())
    return Inputs;
  for (const MachineOperand &MO : MI.explicit_uses()) {
    if (!MO.isReg() || !MO.getReg().isVirtual() || MO.getReg() == Source ||
        MO.isTied() || MO.isUndef())
      continue;
    unsigned TiedIdx = T.UseIdx, Idx = MO.getOperandNo();
    if (C.TII.findCommutedOpIndices(MI, TiedIdx, Idx))
      Inputs.push_back({Idx, MO.getReg(), Flow.survivor(MO.getReg(), MI)});
  }
  return Inputs;
}

bool Improver::overwriteDying(const Tie &T, const Candidates &Inputs) {
  auto Dies = [](const Candidate &In) { return !In.Survivor; };
  Goals Ends;
  if (count_if(Inputs, Dies) > 1 || T.MI->isConvertibleTo3Addr())
    Ends = Flow.goals(T);

  bool SourceDies = Dies(Inputs.front());
  for (const Candidate &Other : drop_begin(Inputs)) {
    if (!Dies(Other) || Other.Idx >= T.MI->getNumOperands())
      continue;
    std::optional<Rule> Why =
        SourceDies ? reasonToPrefer(T, Other, Ends) : Rule::Commute;
    unsigned Opcode = T.MI->getOpcode();
    if (Why && commute(C, T, Other.Idx, *Why))
      SourceDies = true;
    if (T.MI->getOpcode() != Opcode && !T.use().isTied())
      return false;
  }
  if (!SourceDies)
    return spareLiveSource(T, {Inputs.front()});

  if (T.MI->isConvertibleTo3Addr())
    if (std::optional<Rule> Why = reasonToUntie(T, Ends))
      if (convert(T, *Why))
        return true;
  Flow.extendChain(T);
  return false;
}

bool Improver::spareLiveSource(const Tie &T, const Candidates &Inputs) {
  MachineInstr &MI = *T.MI;
  SmallVector<std::pair<Register, InstrList>, 2> Stretches;
  if (mayReschedule() && C.Live.knowsAllKills() && !Reordered.contains(&MI))
    for (const Candidate &In : Inputs)
      if (Flow.mayEndIn(In.Survivor, *MI.getParent()))
        if (InstrList Stretch = stretchToLastUse(C, MI, In.Survivor);
            !Stretch.empty())
          Stretches.emplace_back(In.Survivor, std::move(Stretch));

  for (const auto &[Reg, Stretch] : Stretches)
    if (auto P = planSink(C, Stretch, Reg);
        P && !P->Bold && tryMove(MI, P, Rule::SinkPastLastUse))
      return true;
  if (MachineInstr *New = convertToThreeAddress(C, T, Rule::ThreeAddress)) {
    Register Reg = Inputs.front().Survivor;
    if (mayReschedule() && C.Live.knowsAllKills() &&
        Flow.mayEndIn(Reg, *New->getParent()))
      if (InstrList S = stretchToLastUse(C, *New, Reg); !S.empty())
        if (auto P = planSink(C, S, Reg); P && !P->Bold)
          tryMove(*New, P, Rule::SinkConverted);
    return true;
  }
  for (const auto &[Reg, Stretch] : Stretches) {
    auto Raise = planRaise(C, Past, Stretch, Reg);
    auto Sink = planSink(C, Stretch, Reg);
    if (Raise &&
        (!Sink || !Raise->Bold || Raise->Up.size() < Sink->Down.size()) &&
        tryMove(MI, Raise, Rule::RaiseLastUse))
      return true;
    if (tryMove(MI, Sink, Rule::SinkPastLastUse))
      return true;
  }
  return unfoldLoad(C, T);
}

bool Improver::tryMove(MachineInstr &MI, const std::optional<Reordering> &Plan,
                       Rule Plain) {
  if (!Plan || !C.Gate.admit(Plan->Bold ? Rule::MoveGroup : Plain, MI))
    return false;
  Reordered.insert(&MI);
  apply(C, *Plan);
  return true;
}

bool Improver::convert(const Tie &T, Rule Why) {
  return convertToThreeAddress(C, T, Why);
}

/// Whether the value came from a physical register in this block, and nothing
/// has needed that register since.
bool Improver::isStillInAnchor(const Origin &From) const {
  return From.Anchor.isPhysical() &&
         Past.definedAt(From.Head) > Past.clobberedAt(From.Anchor);
}

/// 1 if the value is already in the physical register that the result is bound
/// for within this block, -1 if it is in another one, else 0.
int Improver::localFit(const Origin &From, const Goals &Ends) const {
  const Goal *End = find_if(
      Ends, [](const Goal &G) { return G.InBlock && G.Anchor.isPhysical(); });
  if (End == Ends.end() || !isStillInAnchor(From))
    return 0;
  return C.TRI.regsOverlap(From.Anchor, End->Anchor) ? 1 : -1;
}

/// The same across blocks and round loops, weighted by frequency.
int Improver::chainFit(const Origin &From, const Goals &Ends) const {
  bool Clobbered = From.Anchor.isPhysical() &&
                   Past.clobberedAt(From.Anchor) > Past.definedAt(From.Head);
  int Best = 0;
  bool Physical = false;
  for (const Goal &End : Ends) {
    Physical |= End.Anchor.isPhysical();
    if (From.Anchor && !Clobbered && C.TRI.regsOverlap(From.Anchor, End.Anchor))
      Best = std::max<int>(Best, End.Weight);
  }
  if (Best || Ends.empty())
    return Best;
  if (From.Anchor.isPhysical() && Physical)
    return -1;
  if (Physical && Past.lastCallAt() > Past.definedAt(From.Head))
    return -1;
  if (Physical && !Past.definedAt(From.Head))
    return -1;
  return 0;
}

/// Both \p Other and the tied source die here. The first criterion that tells
/// them apart decides.
std::optional<Rule> Improver::reasonToPrefer(const Tie &T,
                                             const Candidate &Other,
                                             const Goals &Ends) const {
  auto Verdict = [](bool Prefer, Rule Why = Rule::Commute) {
    return Prefer ? std::optional(Why) : std::nullopt;
  };
  Register Tied = T.use().getReg();
  Origin TiedFrom = Flow.origin(Tied), OtherFrom = Flow.origin(Other.Reg);
  if (int Lead = localFit(OtherFrom, Ends) - localFit(TiedFrom, Ends))
    return Verdict(Lead > 0);
  if (C.Gate.enabled(Rule::CommuteChain))
    if (int Lead = chainFit(OtherFrom, Ends) - chainFit(TiedFrom, Ends))
      return Verdict(Lead > 0, Rule::CommuteChain);

  if (Past.lastReadAt(Other.Reg))
    return std::nullopt;
  if (Past.lastReadAt(Tied))
    return Rule::Commute;

  auto ClosesCycle = [&](const Origin &From) {
    return any_of(Ends, [&](const Goal &End) {
      return End.InBlock && End.Anchor == From.Anchor &&
             (!cycleLimit() || End.Copies < *cycleLimit());
    });
  };
  if (ClosesCycle(OtherFrom) || ClosesCycle(TiedFrom))
    return Verdict(ClosesCycle(OtherFrom));

  if (bool Swap = false; C.TII.hasCommutePreference(*T.MI, Swap))
    return Verdict(Swap);
  return Verdict(Past.definedAt(Tied) &&
                 Past.definedAt(Other.Reg) > Past.definedAt(Tied));
}

std::optional<Rule> Improver::reasonToUntie(const Tie &T,
                                            const Goals &Ends) const {
  Origin From = Flow.origin(T.use().getReg());
  if (localFit(From, Ends) < 0)
    return Rule::ThreeAddress;
  if (C.Gate.enabled(Rule::ConvertChain) && chainFit(From, Ends) < 0)
    return Rule::ConvertChain;
  return std::nullopt;
}

} // namespace refold::twoaddr
