// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Both inputs die in each of these, and yet the choice decides on a copy.
//
//   loop: %sum = COPY %phi              tie %sum, and the loop needs no copy
//         %new = ADD %x, %sum
//         %phi = COPY %new
//
//   %a = COPY $rdi                      ADD needs a copy on one side;
//   %b = ADD %a, 8                      LEA needs none
//   $rax = COPY %b

#include "TwoAddress/TiePreference.h"
#include "Support/StockOptions.h"

using namespace llvm;

namespace refold::twoaddr {

/// 1 if the value is already in the physical register that the result is bound
/// for within this block, -1 if it is in another one, else 0.
int TiePreference::localFit(const Origin &From) const {
  const Goal *End = find_if(
      Ends, [](const Goal &G) { return G.InBlock && G.Anchor.isPhysical(); });
  if (End == Ends.end() || !From.Anchor.isPhysical() ||
      Events.definedAt(From.Head) <= Events.clobberedAt(From.Anchor))
    return 0;
  return C.TRI.regsOverlap(From.Anchor, End->Anchor) ? 1 : -1;
}

/// Two chains cannot share a register all the way.
static constexpr int Clash = -2;
/// They end at different PHIs, which the coalescer can often join.
static constexpr int Doubtful = -1;

/// The weight of the hottest copy that joining this chain to the result's would
/// spare. If none: Clash, Doubtful, or 0 when any register will do.
int TiePreference::chainFit(const Origin &From) const {
  RegisterEvents::Time Born = Events.definedAt(From.Head);
  bool FromPhysical = From.Anchor.isPhysical();
  bool ToPhysical =
      any_of(Ends, [](const Goal &End) { return End.Anchor.isPhysical(); });
  // What lives across a call is in none of the registers that calls use.
  bool Saved = (FromPhysical || ToPhysical) && Flow.spansCall(From.Head, *T.MI);
  bool ResultSaved = (FromPhysical || Saved) && Flow.outlivesCall(T);
  bool Evicted = FromPhysical && (Saved || ResultSaved ||
                                  Events.clobberedAt(From.Anchor) > Born);

  unsigned Spared = 0;
  for (const Goal &End : Ends)
    if (From.Feeds == End.Anchor ||
        (From.Anchor && !Evicted && C.TRI.regsOverlap(From.Anchor, End.Anchor)))
      Spared = std::max(Spared, End.Weight);
  if (Spared)
    return Spared;

  if (ResultSaved)
    return Saved ? 0 : Clash;
  if (ToPhysical && (Saved || FromPhysical))
    return Clash;
  // The chain began while the register it is bound for held something else.
  if (Flow.busyUntil(Ends.front().Anchor) > Born)
    return Clash;
  return !ToPhysical && From.Anchor.isVirtual() ? Doubtful : 0;
}

/// A PHI that lives across a call competes for the few saved registers. Joining
/// it to more makes a longer range that is harder to place.
bool TiePreference::risksSpill(const Origin &From) const {
  return From.Anchor.isVirtual() && Flow.spansCall(From.Head, *T.MI);
}

bool TiePreference::closesCycle(const Origin &From) const {
  static const auto *Limit = stockOption<unsigned>("dataflow-edge-limit");
  return From.Anchor.isVirtual() && any_of(Ends, [&](const Goal &End) {
           return End.InBlock && End.Anchor == From.Anchor &&
                  (!Limit || End.Copies < *Limit);
         });
}

/// The first criterion that tells the two inputs apart decides.
std::optional<Rule> TiePreference::reasonToTie(Register Other) const {
  auto If = [](bool Prefer, Rule Why = Rule::Commute) {
    return Prefer ? std::optional(Why) : std::nullopt;
  };
  Register Tied = T.use().getReg();
  if (!Ends.empty()) {
    Origin TiedFrom = Flow.origin(Tied), OtherFrom = Flow.origin(Other);
    if (int Lead = localFit(OtherFrom) - localFit(TiedFrom))
      return If(Lead > 0);
    if (C.Gate.enabled(Rule::CommuteChain))
      if (int Lead = chainFit(OtherFrom) - chainFit(TiedFrom);
          Lead < 0 || (Lead > 0 && !risksSpill(OtherFrom)))
        return If(Lead > 0, Rule::CommuteChain);
  }
  if (Events.lastReadAt(Other) || Events.lastReadAt(Tied))
    return If(!Events.lastReadAt(Other));
  if (!Ends.empty()) {
    if (closesCycle(Flow.origin(Other)))
      return Rule::Commute;
    if (closesCycle(Flow.origin(Tied)))
      return std::nullopt;
  }
  if (bool Swap = false; C.TII.hasCommutePreference(*T.MI, Swap))
    return If(Swap);
  return If(Events.definedAt(Tied) &&
            Events.definedAt(Other) > Events.definedAt(Tied));
}

std::optional<Rule> TiePreference::reasonToUntie() const {
  if (Ends.empty())
    return std::nullopt;
  Origin From = Flow.origin(T.use().getReg());
  if (localFit(From) < 0)
    return Rule::ThreeAddress;
  if (C.Gate.enabled(Rule::ConvertChain) && chainFit(From) == Clash)
    return Rule::ConvertChain;
  return std::nullopt;
}

} // namespace refold::twoaddr
