// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Decides whether a merge pays: the bytes it saves against the jumps it makes
// the program execute. A hot path never gains a jump.

#include "BranchFolding/Tail.h"
#include "Support/StockOptions.h"

#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/IR/Function.h"

using namespace llvm;

namespace refold {

namespace {

/// How one copy of the tail stands in the layout.
struct Copy {
  Tail *T;
  Block *B;
  const Node *N;
  /// Its block is only the tail, so branches can go straight to another copy.
  bool Whole;
  /// It ends in an unconditional jump.
  bool Jumps;
  /// Control runs into the tail, and would need a jump if the tail went.
  bool RunInto;
  /// How often that happens.
  float RunIntoFrequency;
};

class Scales {
public:
  Scales(Folder &F, ArrayRef<Tail *> Tails, unsigned Length);
  std::optional<MergePlan> plan() const;

private:
  Copy describe(Tail &T) const;

  bool paysByCount(const Copy &Dropped, const Copy &Kept) const;
  unsigned exitBytes(const Copy &C) const;
  std::optional<float> gain(const Copy &Dropped, const Copy &Kept,
                            bool FallsIntoKept) const;
  float total(const Copy &Kept, MergePlan &Plan) const;

  Folder &F;
  unsigned Length;
  unsigned Bytes = 0;
  unsigned Instructions = 0;
  std::optional<unsigned> MinInstructions;
  SmallVector<Copy, 4> Copies;
};

} // namespace

Scales::Scales(Folder &F, ArrayRef<Tail *> Tails, unsigned Length)
    : F(F), Length(Length) {
  for (const MachineInstr *MI : Tails.front()->taken(Length)) {
    Bytes += F.Sizes.of(*MI);
    Instructions += !MI->isMetaInstruction();
  }
  for (Tail *T : Tails)
    Copies.push_back(describe(*T));

  static const auto *Given = stockOption<unsigned>("tail-merge-size");
  if (Given && Given->getNumOccurrences() && !F.afterPlacement())
    MinInstructions = *Given;
  else if (!F.Gate.enabled(Rule::WeighBytes))
    MinInstructions = F.TII.getTailMergeSize(F.MF);
}

Copy Scales::describe(Tail &T) const {
  Block &B = T.block();
  const Node &N = F.Graph[B];
  Copy C{&T, &B, &N, false, false, true, N.Frequency};
  C.Whole = T.isWholeBlock(Length) && !FlowGraph::isAnchored(B);
  C.Jumps = N.Out.isAnalysed() && !N.Out.leadsTo(F.Graph.next(B));
  if (C.Whole) {
    Block *Before = F.Graph.fallingInto(B);
    // A branch over this block can be turned round.
    C.RunInto = Before && !(F.Graph[*Before].Out.How == Exit::Branch &&
                            F.Graph[*Before].Out.leadsTo(F.Graph.next(B)));
    C.RunIntoFrequency = C.RunInto ? F.edgeFrequency(*Before, B) : 0;
  }
  return C;
}

/// Stock's thresholds, which count instructions.
bool Scales::paysByCount(const Copy &Dropped, const Copy &Kept) const {
  Exit::Kind How = Kept.N->Out.How;
  unsigned Count =
      Instructions + (How == Exit::Branch) + (Dropped.Jumps && Kept.Jumps);
  if (Count >= *MinInstructions)
    return true;
  if (How != Exit::Leave && !Kept.Jumps && Instructions)
    return true;
  if (Kept.Whole && F.Graph.next(*Dropped.B) == Kept.B)
    return true;
  if (Kept.Whole && Dropped.Whole && How == Exit::Leave &&
      !Kept.B->isReturnBlock())
    return true;
  return Kept.N->ForSize && Dropped.N->ForSize && Count >= 2 &&
         (Kept.Whole || Dropped.Whole);
}

/// The size of the branches that go when \p C's tail does.
unsigned Scales::exitBytes(const Copy &C) const {
  const Exit &E = C.N->Out;
  if (E.How == Exit::Leave)
    return 0;
  if (E.How == Exit::Goto)
    return C.Jumps ? F.Sizes.ofJump(F.distance(*C.B, *E.Taken)) : 0;
  const Block &Far = E.Taken == F.Graph.next(*C.B) ? *E.Other : *E.Taken;
  return F.Sizes.ofConditionalJump(F.distance(*C.B, Far)) +
         (C.Jumps ? F.Sizes.ofJump(F.distance(*C.B, *E.Other)) : 0);
}

/// The worth in bytes of sending \p Dropped to \p Kept, if that pays.
std::optional<float> Scales::gain(const Copy &Dropped, const Copy &Kept,
                                  bool FallsIntoKept) const {
  bool NeedsJump = Dropped.RunInto && !FallsIntoKept;
  float MoreJumps = (NeedsJump ? Dropped.RunIntoFrequency : 0) +
                    Dropped.N->Frequency * float(Kept.Jumps - Dropped.Jumps);
  if (MoreJumps > 0 && F.isHot(*Dropped.B))
    return std::nullopt;

  unsigned Distance = F.distance(*Dropped.B, *Kept.B);
  float Saved = float(Bytes + exitBytes(Dropped));
  if (NeedsJump)
    Saved -= float(F.Sizes.ofJump(Distance));
  // The near branches to a block that goes may have to become far ones.
  if (Dropped.Whole && Dropped.B->pred_size() <= 8)
    for (Block *From : Dropped.B->predecessors())
      if (F.Graph[*From].Out.isAnalysed() &&
          !(NeedsJump && F.Graph.next(*From) == Dropped.B))
        Saved -=
            float(F.Sizes.ofConditionalJump(F.distance(*From, *Kept.B))) -
            float(F.Sizes.ofConditionalJump(F.distance(*From, *Dropped.B)));
  Saved = F.worth(*Dropped.B, Saved, MoreJumps);

  if (MinInstructions)
    return paysByCount(Dropped, Kept) ? std::optional(std::max(Saved, 1.0F))
                                      : std::nullopt;
  return Saved > 0 ? std::optional(Saved) : std::nullopt;
}

float Scales::total(const Copy &Kept, MergePlan &Plan) const {
  Plan = {Kept.T, {}, Length};
  // If nothing runs into the kept copy yet, one of the others can.
  Block *Before = Kept.Whole ? Kept.B->getPrevNode() : nullptr;
  float Sum = 0;
  for (const Copy &Other : Copies)
    if (&Other != &Kept)
      if (std::optional<float> Gain = gain(Other, Kept, Other.B == Before)) {
        Sum += *Gain;
        Plan.Dropped.push_back(Other.T);
      }
  return Sum;
}

std::optional<MergePlan> Scales::plan() const {
  // In a large group only the likeliest copies are tried as the one to keep.
  constexpr unsigned MaxTried = 6;
  SmallVector<const Copy *, MaxTried> Tried(make_pointer_range(Copies));
  sort(Tried, [](const Copy *A, const Copy *B) {
    return std::make_tuple(A->Jumps, !A->RunInto, -A->N->Frequency, A) <
           std::make_tuple(B->Jumps, !B->RunInto, -B->N->Frequency, B);
  });

  std::optional<MergePlan> Best;
  float BestSum = 0;
  for (const Copy *Kept : ArrayRef(Tried).take_front(MaxTried)) {
    MergePlan Plan;
    if (float Sum = total(*Kept, Plan); Sum > BestSum) {
      Best = std::move(Plan);
      BestSum = Sum;
    }
  }
  if (!Best)
    F.Gate.missed(Rule::MergeTails, *Copies.back().B,
                  F.isHot(*Copies.back().B)
                      ? "it would add a jump to a hot path"
                      : "the jump would cost more than it saves");
  return Best;
}

std::optional<MergePlan> planMerge(Folder &F, ArrayRef<Tail *> Tails,
                                   unsigned Length) {
  return Scales(F, Tails, Length).plan();
}

} // namespace refold
