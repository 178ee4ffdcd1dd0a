// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Lets calls share one of several identical landing pads.
//
//   p: X; jmp cleanup           p: X; jmp cleanup     the call-site table sends
//   q: X; jmp cleanup     =>                          q's calls to p too

#include "BranchFolding/FoldingContext.h"
#include "Machine/InstrEquivalence.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace refold {

/// How many different pads that share a hash are told apart.
static constexpr unsigned MaxPadsPerHash = 4;

namespace {

struct Pad {
  LandingPadInfo *Info;
  /// What follows the pad's label, without the branches.
  SmallVector<MachineInstr *, 4> Body;

  MachineBasicBlock &block() const { return *Info->LandingPadBlock; }
};

} // namespace

/// Other schemes number their pads, or make functions of them.
static bool hasCallSiteTable(const MachineFunction &MF) {
  ExceptionHandling Scheme =
      MF.getTarget().getMCAsmInfo()->getExceptionHandlingType();
  return !MF.hasEHScopes() && Scheme != ExceptionHandling::SjLj &&
         Scheme != ExceptionHandling::Wasm;
}

static std::optional<Pad> readPad(FoldingContext &F, LandingPadInfo &Info) {
  if (!Info.LandingPadLabel || Info.BeginLabels.empty())
    return std::nullopt;
  MachineBasicBlock &B = *Info.LandingPadBlock;
  const BlockInfo &N = F.CFG[B];
  F.Gate.consider(Rule::SharePads, B);
  if (declineIf(N.Branch.Kind == BranchKind::Unanalyzable || N.HasHiddenEdges ||
                    B.hasAddressTaken(),
                "the block has edges, or is named, in ways that do not move"))
    return std::nullopt;
  Pad Result{&Info, {}};
  for (MachineInstr &MI : make_range(B.begin(), F.CFG.bodyEnd(B)))
    if (!MI.isDebugInstr() &&
        !(MI.isEHLabel() &&
          MI.getOperand(0).getMCSymbol() == Info.LandingPadLabel))
      Result.Body.push_back(&MI);
  return Result;
}

static uint64_t hashPad(const FoldingContext &F, const Pad &P) {
  const BranchInfo &E = F.CFG[P.block()].Branch;
  uint64_t Hash = uintptr_t(E.TBB) + uintptr_t(E.FBB);
  for (const MachineInstr *MI : P.Body)
    if (!MI->isCFIInstruction())
      Hash = Hash * 3 + equivalenceHash(*MI);
  return uint64_t(hash_value(Hash + P.Info->TypeIds.size())) >> 1;
}

static bool doSame(FoldingContext &F, const Pad &A, const Pad &B) {
  if (declineIf(A.Info->TypeIds != B.Info->TypeIds,
                "the two catch different types"))
    return false;
  const BranchInfo &X = F.CFG[A.block()].Branch, &Y = F.CFG[B.block()].Branch;
  if (declineIf(X.Kind != Y.Kind || X.TBB != Y.TBB || X.FBB != Y.FBB ||
                    F.CFG.polarity(X, Y) != true,
                "they go on differently"))
    return false;
  return std::equal(A.Body.begin(), A.Body.end(), B.Body.begin(), B.Body.end(),
                    [&](MachineInstr *I, MachineInstr *J) {
                      if (I->isCFIInstruction() && J->isCFIInstruction())
                        return sameCFI(I, J);
                      // An unwind edge has no room for a missing definition.
                      return !I->isInlineAsm() && F.mayMerge(*I, *J) &&
                             !differInUndef(*I, *J);
                    });
}

/// A list may hold more than is read, which not every call site provides, and
/// less, where its own call sites leave a register undefined.
static void mergeLiveIns(const FoldingContext &F, MachineBasicBlock &Kept,
                         const MachineBasicBlock &Dropped) {
  // The unwinder's registers are among these, read or not.
  SmallVector<MachineBasicBlock::RegisterMaskPair, 8> Common(
      make_filter_range(Kept.liveins(), [&](const auto &LiveIn) {
        return Dropped.isLiveIn(LiveIn.PhysReg, LiveIn.LaneMask);
      }));
  F.CFG.updateLiveIns(Kept);
  for (const auto &LiveIn : Common)
    Kept.addLiveIn(LiveIn);
  Kept.sortUniqueLiveIns();
}

static void share(FoldingContext &F, Pad &Kept, Pad &Dropped) {
  for (auto [Mine, Theirs] : zip(Kept.Body, Dropped.Body))
    if (!Mine->isCFIInstruction())
      F.mergeInstrs(*Mine, *Theirs);
  MachineBasicBlock &To = Kept.block(), &From = Dropped.block();
  mergeDebugInstrs(To, {To, From});
  F.CFG.mergeBranches(To, From);
  if (F.CFG.tracksLiveness())
    mergeLiveIns(F, To, From);
  F.CFG[To].Frequency += F.CFG[From].Frequency;
  for (MachineBasicBlock *Caller : to_vector<8>(From.predecessors()))
    F.CFG.redirect(*Caller, From, To);
  F.CFG.remove(From);

  Kept.Info->BeginLabels.append(Dropped.Info->BeginLabels);
  Kept.Info->EndLabels.append(Dropped.Info->EndLabels);
}

bool shareLandingPads(FoldingContext &F) {
  auto &Records =
      const_cast<std::vector<LandingPadInfo> &>(F.MF.getLandingPads());
  if (Records.size() < 2 || !F.Gate.enabled(Rule::SharePads) ||
      !hasCallSiteTable(F.MF))
    return false;

  bool AnyChanged = false;
  F.CFG.forEachBlock(F.CFG.changedLately(),
                     [&](MachineBasicBlock &B) { AnyChanged |= B.isEHPad(); });
  if (!AnyChanged)
    return false;

  // A pad that an earlier pass erased leaves its record behind.
  SmallPtrSet<const MachineBasicBlock *, 16> Present;
  F.CFG.forEachBlock([&](MachineBasicBlock &B) {
    if (B.isEHPad())
      Present.insert(&B);
  });

  SmallPtrSet<const MCSymbol *, 16> DroppedLabels;
  DenseMap<uint64_t, SmallVector<Pad, 1>> Seen;
  for (LandingPadInfo &Info : Records) {
    std::optional<Pad> P =
        Present.count(Info.LandingPadBlock) ? readPad(F, Info) : std::nullopt;
    if (!P)
      continue;
    SmallVector<Pad, 1> &Alike = Seen[hashPad(F, *P)];
    Pad *Equivalent =
        find_if(Alike, [&](const Pad &Other) { return doSame(F, Other, *P); });
    if (Equivalent != Alike.end() &&
        F.Gate.admit(Rule::SharePads, P->block())) {
      share(F, *Equivalent, *P);
      DroppedLabels.insert(Info.LandingPadLabel);
    } else if (Alike.size() < MaxPadsPerHash) {
      Alike.push_back(std::move(*P));
    }
  }
  erase_if(Records, [&](const LandingPadInfo &Info) {
    return DroppedLabels.count(Info.LandingPadLabel);
  });
  return !DroppedLabels.empty();
}

} // namespace refold
