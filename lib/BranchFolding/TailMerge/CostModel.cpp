// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Decides whether a merge pays: the bytes it saves against the jumps it makes
// the program execute. A hot path never gains a jump.

#include "BranchFolding/TailMerge/Tail.h"
#include "Support/StockOptions.h"

#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/IR/Function.h"

using namespace llvm;

namespace refold {

namespace {

/// How one copy of the tail stands in the layout.
struct Copy {
  Tail *T;
  MachineBasicBlock *B;
  const BlockInfo *N;
  /// Its block is only the tail, so branches can go straight to another copy.
  bool Whole;
  /// It ends in an unconditional jump.
  bool Jumps;
  /// Control runs into the tail, and would need a jump if the tail went.
  bool RunInto;
  /// How often that happens.
  float RunIntoFrequency;
};

class TailMergeCostModel {
public:
  TailMergeCostModel(FoldingContext &F, ArrayRef<Tail *> Tails,
                     unsigned Length);
  std::optional<MergePlan> plan() const;

private:
  Copy describe(Tail &T) const;

  bool paysByCount(const Copy &Dropped, const Copy &Kept) const;
  unsigned exitBytes(const Copy &C) const;
  float jumpFrequency(const Copy &C) const;
  std::optional<float> gain(const Copy &Dropped, const Copy &Kept,
                            bool FallsIntoKept) const;
  float total(const Copy &Kept, MergePlan &Plan) const;

  FoldingContext &F;
  unsigned Length;
  unsigned Bytes = 0;
  unsigned Instructions = 0;
  /// Stock's threshold, and whether it alone decides.
  unsigned MinInstructions;
  bool GoesByCount;
  SmallVector<Copy, 4> Copies;
};

} // namespace

TailMergeCostModel::TailMergeCostModel(FoldingContext &F,
                                       ArrayRef<Tail *> Tails, unsigned Length)
    : F(F), Length(Length) {
  for (const MachineInstr *MI : Tails.front()->taken(Length)) {
    Bytes += F.Sizes.bytes(*MI);
    Instructions += !MI->isMetaInstruction();
  }
  for (Tail *T : Tails)
    Copies.push_back(describe(*T));

  static const auto *Given = stockOption<unsigned>("tail-merge-size");
  bool IsGiven = Given && Given->getNumOccurrences() && !F.afterPlacement();
  MinInstructions = IsGiven ? *Given : F.TII.getTailMergeSize(F.MF);
  GoesByCount = IsGiven || !F.Gate.enabled(Rule::WeighBytes);
}

Copy TailMergeCostModel::describe(Tail &T) const {
  MachineBasicBlock &B = T.block();
  const BlockInfo &N = F.CFG[B];
  Copy C{&T, &B, &N, false, false, true, N.Frequency};
  C.Whole = T.isWholeBlock(Length) && !EditableCFG::isPinned(B);
  C.Jumps = N.Branch.isAnalyzable() && !N.Branch.leadsTo(F.CFG.next(B));
  if (C.Whole) {
    MachineBasicBlock *Before = F.CFG.fallingInto(B);
    // A branch over this block can be turned round.
    C.RunInto =
        Before && !(F.CFG[*Before].Branch.Kind == BranchKind::Conditional &&
                    F.CFG[*Before].Branch.leadsTo(F.CFG.next(B)));
    C.RunIntoFrequency = C.RunInto ? F.edgeFrequency(*Before, B) : 0;
  }
  return C;
}

/// Stock's thresholds, which count instructions.
bool TailMergeCostModel::paysByCount(const Copy &Dropped,
                                     const Copy &Kept) const {
  BranchKind Kind = Kept.N->Branch.Kind;
  unsigned Count = Instructions + (Kind == BranchKind::Conditional) +
                   (Dropped.Jumps && Kept.Jumps);
  if (Count >= MinInstructions)
    return true;
  if (Kind != BranchKind::None && !Kept.Jumps && Instructions)
    return true;
  if (Kept.Whole && F.CFG.next(*Dropped.B) == Kept.B)
    return true;
  if (Kept.Whole && Dropped.Whole && Kind == BranchKind::None &&
      !Kept.B->isReturnBlock())
    return true;
  return Kept.N->ForSize && Dropped.N->ForSize && Count >= 2 &&
         (Kept.Whole || Dropped.Whole);
}

/// The size of the branches that go when \p C's tail does.
unsigned TailMergeCostModel::exitBytes(const Copy &C) const {
  const BranchInfo &E = C.N->Branch;
  if (E.Kind == BranchKind::None)
    return 0;
  if (E.Kind == BranchKind::Unconditional)
    return C.Jumps ? F.jumpBytes(*C.B, *E.TBB) : 0;
  const MachineBasicBlock &Far = E.TBB == F.CFG.next(*C.B) ? *E.FBB : *E.TBB;
  return F.branchBytes(*C.B, Far) + (C.Jumps ? F.jumpBytes(*C.B, *E.FBB) : 0);
}

/// How often a jump at the end of \p C would run. After a conditional branch,
/// it serves the rarer edge.
float TailMergeCostModel::jumpFrequency(const Copy &C) const {
  const BranchInfo &E = C.N->Branch;
  if (E.Kind != BranchKind::Conditional)
    return C.N->Frequency;
  return std::min(F.edgeFrequency(*C.B, *E.TBB), F.edgeFrequency(*C.B, *E.FBB));
}

/// The worth in bytes of sending \p Dropped to \p Kept, if that pays.
std::optional<float> TailMergeCostModel::gain(const Copy &Dropped,
                                              const Copy &Kept,
                                              bool FallsIntoKept) const {
  bool NeedsJump = Dropped.RunInto && !FallsIntoKept;
  float MoreJumps = (NeedsJump ? Dropped.RunIntoFrequency : 0) +
                    jumpFrequency(Dropped) * float(Kept.Jumps - Dropped.Jumps);
  if (MoreJumps > 0 && F.isHot(*Dropped.B))
    return std::nullopt;
  // Without evidence that the path is cold, it gains no jump that stock's rule
  // would not give it, nor one to a bare tail call, which loses a call site.
  if (MoreJumps > 0 && !GoesByCount && !F.isCold(*Dropped.B) &&
      (!paysByCount(Dropped, Kept) ||
       (Instructions == 1 && Dropped.T->taken(1)[0]->isReturn())))
    return std::nullopt;
  float Saved = float(Bytes + exitBytes(Dropped));
  if (NeedsJump)
    Saved -= float(F.jumpBytes(*Dropped.B, *Kept.B));
  // The near branches to a block that goes may have to become far ones.
  if (Dropped.Whole && Dropped.B->pred_size() <= 8)
    for (MachineBasicBlock *From : Dropped.B->predecessors())
      if (F.CFG[*From].Branch.isAnalyzable() &&
          !(NeedsJump && F.CFG.next(*From) == Dropped.B))
        Saved -= float(F.branchBytes(*From, *Kept.B)) -
                 float(F.branchBytes(*From, *Dropped.B));
  Saved = F.worth(*Dropped.B, Saved, MoreJumps);

  if (GoesByCount)
    return paysByCount(Dropped, Kept) ? std::optional(std::max(Saved, 1.0F))
                                      : std::nullopt;
  return Saved > 0 ? std::optional(Saved) : std::nullopt;
}

float TailMergeCostModel::total(const Copy &Kept, MergePlan &Plan) const {
  Plan = {Kept.T, {}, Length};
  // If nothing runs into the kept copy yet, one of the others can.
  MachineBasicBlock *Before = Kept.Whole ? Kept.B->getPrevNode() : nullptr;
  float Sum = 0;
  for (const Copy &Other : Copies)
    if (&Other != &Kept)
      if (std::optional<float> Gain = gain(Other, Kept, Other.B == Before)) {
        Sum += *Gain;
        Plan.Dropped.push_back(Other.T);
      }
  return Sum;
}

std::optional<MergePlan> TailMergeCostModel::plan() const {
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

std::optional<MergePlan> planMerge(FoldingContext &F, ArrayRef<Tail *> Tails,
                                   unsigned Length) {
  return TailMergeCostModel(F, Tails, Length).plan();
}

} // namespace refold
