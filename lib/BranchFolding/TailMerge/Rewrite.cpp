// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Carries out a merge. The copy that stays must be right for every path.

#include "BranchFolding/TailMerge/Tail.h"
#include "Machine/InstrEquivalence.h"
#include "Machine/PhysLiveness.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

using namespace llvm;

namespace refold {

/// Gives a definition, ahead of \p At, to each register that \p Shared reads
/// and that the path through \p B used to leave undefined.
static void defineMissing(FoldingContext &F, MachineBasicBlock &B,
                          MachineBasicBlock::iterator At,
                          const LivePhysRegs &Needed) {
  PhysLiveness Live(B, At);
  SmallVector<MCPhysReg, 8> Missing;
  for (MCPhysReg Reg : Needed)
    if (Live.isFree(Reg))
      Missing.push_back(Reg);
  sort(Missing);
  for (MCPhysReg Reg : Missing)
    if (none_of(F.TRI.superregs(Reg),
                [&](MCPhysReg Super) { return is_contained(Missing, Super); }))
      BuildMI(B, At, DebugLoc(), F.TII.get(TargetOpcode::IMPLICIT_DEF), Reg);
}

/// Where paths disagree on `undef`, the shared copy reads what any of them did.
static void
defineMissingOnAllPaths(FoldingContext &F, ArrayRef<Tail *> Tails,
                        ArrayRef<MachineBasicBlock::iterator> Starts) {
  LivePhysRegs Needed(F.TRI), Live(F.TRI);
  for (auto [T, Start] : zip(Tails, Starts)) {
    findNeededRegisters(T->block(), Start, Live);
    for (MCPhysReg Reg : Live)
      Needed.addReg(Reg);
  }
  for (auto [T, Start] : zip(Tails, Starts))
    defineMissing(F, T->block(), Start, Needed);
}

/// The shared branch goes each way as often as the copies did together.
static void mixProbabilities(FoldingContext &F, ArrayRef<Tail *> Tails) {
  MachineBasicBlock &Kept = Tails.front()->block();
  if (Kept.succ_size() != 2 || !Kept.hasSuccessorProbabilities())
    return;
  float First = 0, Total = 0;
  for (const Tail *T : Tails) {
    First += F.edgeFrequency(T->block(), **Kept.succ_begin());
    Total += F.CFG[T->block()].Frequency;
  }
  if (Total == 0)
    return;
  auto P = BranchProbability::getRaw(
      uint32_t(std::min(First / Total, 1.0F) *
               float(BranchProbability::getDenominator())));
  Kept.setSuccProbability(Kept.succ_begin(), P);
  Kept.setSuccProbability(std::next(Kept.succ_begin()), P.getCompl());
}

static void mergeDebugInfo(ArrayRef<Tail *> Tails,
                           ArrayRef<MachineBasicBlock::iterator> Starts,
                           bool Split) {
  SmallVector<InstrRange, 8> Copies;
  MachineBasicBlock &Kept = Tails.front()->block();
  for (auto [T, TailStart] : zip(Tails, Starts)) {
    MachineBasicBlock &B = T->block();
    MachineBasicBlock::iterator Start = TailStart;
    // Of a block that is shared whole, so are the debug instructions on top.
    while (!Split && Start != B.begin() &&
           dependsOnDebugInfo(*std::prev(Start)))
      --Start;
    Copies.emplace_back(Start, B.end());
  }
  mergeDebugInstrs(Kept, Copies);
}

void applyMerge(FoldingContext &F, const MergePlan &Plan) {
  Tail &Kept = *Plan.Kept;
  SmallVector<Tail *, 8> All{&Kept};
  append_range(All, Plan.Dropped);
  bool Split =
      !Kept.isWholeBlock(Plan.Length) || EditableCFG::isPinned(Kept.block());
  SmallVector<MachineBasicBlock::iterator, 8> Starts;
  for (Tail *T : All)
    Starts.push_back(T->gather(F.Motion, Plan.Length));

  auto Pairs = [&](const Tail *T) {
    return zip(Kept.taken(Plan.Length), T->taken(Plan.Length));
  };
  if (F.CFG.tracksLiveness() && any_of(Plan.Dropped, [&](const Tail *T) {
        return any_of(Pairs(T), [](const auto &Pair) {
          return differInUndef(*std::get<0>(Pair), *std::get<1>(Pair));
        });
      })) {
    defineMissingOnAllPaths(F, All, Starts);
    Split = true;
  }
  for (const Tail *T : Plan.Dropped) {
    for (auto [Mine, Theirs] : Pairs(T))
      F.mergeInstrs(*Mine, *Theirs);
    F.CFG.mergeBranches(Kept.block(), T->block());
  }
  // Debug instructions may be added ahead of the tail's first.
  MachineInstr *LastOfHead = Starts.front() == Kept.block().begin()
                                 ? nullptr
                                 : &*std::prev(Starts.front());
  if (F.MF.getFunction().getSubprogram())
    mergeDebugInfo(All, Starts, Split);
  mixProbabilities(F, All);

  MachineBasicBlock &Head = Kept.block();
  MachineBasicBlock &Shared =
      !Split
          ? Head
          : F.CFG.split(Head,
                        LastOfHead
                            ? std::next(MachineBasicBlock::iterator(LastOfHead))
                            : Head.begin());
  Kept.moveTo(Shared, Plan.Length, F.CFG.bodyEnd(Shared));
  // A whole block's list may hold more than it reads, or than other paths have.
  F.CFG.updateLiveIns(Shared);

  for (auto [T, Start] : drop_begin(zip(All, Starts))) {
    const BlockInfo &From = F.CFG[T->block()];
    F.CFG[Shared].Frequency += From.Frequency;
    F.CFG[Shared].ForSize &= From.ForSize;
    F.CFG.replaceTail(T->block(), Start, Shared);
    T->Dropped = true;
  }
}

} // namespace refold
