// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Makes jumps that are left in the final layout cheaper.
//
//   a: jmp r            a: ret                copy a block that is no longer
//
//   a: jne far          a: jne j              go by way of a near jump
//   b: X; jmp far       b: X
//                       j: jmp far

#include "BranchFolding/FoldingContext.h"
#include "BranchFolding/Layout/BlockChains.h"
#include "Machine/Attachments.h"
#include "Machine/DebugValues.h"

using namespace llvm;

namespace refold {

using Jump = BlockOffsets::Jump;

/// Whether \p B is a way out that takes at most \p Limit bytes.
static bool isShortExit(FoldingContext &F, const MachineBasicBlock &B,
                        unsigned Limit) {
  if (!B.succ_empty() || !B.isReturnBlock())
    return false;
  F.Gate.consider(Rule::CopyShortBlock, B);
  unsigned Bytes = 0, Count = 0;
  for (const MachineInstr &MI : B) {
    if (dependsOnDebugInfo(MI))
      continue;
    Bytes += F.Sizes.bytes(MI);
    if (Bytes > Limit || ++Count > Limit)
      return false;
    if (declineIf(MI.isNotDuplicable() || MI.isConvergent() || MI.isCall() ||
                      MI.isBundled() || MI.isInlineAsm() || MI.isLabel() ||
                      hasAttachments(MI),
                  "tables or labels know it by its one address"))
      return false;
  }
  return Bytes < Limit || Count == 1;
}

void copyShortBlocks(FoldingContext &F) {
  if (!F.Gate.enabled(Rule::CopyShortBlock) || F.MF.hasEHScopes())
    return;
  F.Offsets.reset();
  for (BlockChain Chain : allChains(F.CFG, F.MF)) {
    MachineBasicBlock &From = *Chain.Last;
    const BlockInfo &N = F.CFG[From];
    if (!N.Branch.isAnalyzable() || N.HasHiddenEdges ||
        N.Branch.TBB == N.Branch.FBB)
      continue;
    MachineBasicBlock &To = N.Branch.FBB ? *N.Branch.FBB : *N.Branch.TBB;
    if (!To.succ_empty() || EditableCFG::isPinned(To) || To.pred_size() == 1 ||
        !isShortExit(F, To, F.jumpBytes(From, To)) ||
        !F.Gate.admit(Rule::CopyShortBlock, From))
      continue;
    MachineBasicBlock &Copy = F.CFG.addBlockLike(To, From);
    for (const MachineInstr &MI : To) {
      Copy.push_back(F.MF.CloneMachineInstr(&MI));
      F.In.Claims.copied(&MI, &Copy.back());
    }
    F.CFG.redirect(From, To, Copy);
  }
}

namespace {

/// A place after a block that does not fall through, where a jump could stand.
struct Gap {
  MachineBasicBlock *After;
  int Offset;
};

} // namespace

/// \p Far all lead to one block, in layout order. Serves the first, and those
/// that can share with it; returns how many that was.
static size_t chainFirst(FoldingContext &F, ArrayRef<const Jump *> Far,
                         MutableArrayRef<Gap> Gaps) {
  // Later changes shift the code a little.
  constexpr int Margin = 8;
  constexpr size_t MaxGaps = 24, MaxSharers = 48;
  MachineBasicBlock &To = *Far[0]->To;
  auto Reaches = [](const Jump *J, const Gap &G) {
    return std::abs(J->End - G.Offset) + Margin <= int(J->Size.Reach);
  };
  auto JumpsThere = [&](const Gap &G) {
    const BlockInfo &N = F.CFG[*G.After];
    return N.Branch.isAnalyzable() && !N.HasHiddenEdges &&
           N.Branch.leadsTo(&To) && (N.Branch.FBB != N.Branch.TBB) &&
           F.isCold(*G.After);
  };
  Far = Far.take_front(MaxSharers);
  Gap *First = partition_point(Gaps, [&](const Gap &G) {
    return G.Offset < Far[0]->End && !Reaches(Far[0], G);
  });
  Gap *Best = nullptr;
  int BestGain = 0;
  for (Gap &G : MutableArrayRef(First, Gaps.end()).take_front(MaxGaps)) {
    if (!Reaches(Far[0], G))
      break;
    int Gain = JumpsThere(G) ? 0
                             : -int(F.Sizes.jump({}).over(std::abs(
                                   G.Offset - F.Offsets->startOf(To))));
    for (const Jump *J : Far)
      if (Reaches(J, G) && J->From != G.After)
        Gain += int(J->Size.Far - J->Size.Near);
    if (Gain > BestGain)
      std::tie(Best, BestGain) = std::pair(&G, Gain);
  }
  if (!Best || !F.Gate.admit(Rule::ChainJumps, *Far[0]->From))
    return 1;
  MachineBasicBlock &Near = F.CFG.addBlockLike(To, *Best->After);
  F.CFG.addJump(Near, To);
  if (JumpsThere(*Best))
    F.CFG.redirect(*Best->After, To, Near);
  Best->After = &Near;
  size_t Served = 0;
  for (; Served != Far.size() && Reaches(Far[Served], *Best); ++Served)
    if (F.CFG[*Far[Served]->From].Branch.leadsTo(&To))
      F.CFG.redirect(*Far[Served]->From, To, Near);
  return Served;
}

void chainJumps(FoldingContext &F, const MachineBasicBlock *Prologue) {
  if (!F.Gate.enabled(Rule::ChainJumps) || !F.Sizes.hasShortJumps() ||
      F.MF.hasEHScopes() ||
      none_of(F.MF, [&](const MachineBasicBlock &B) { return F.isCold(B); }))
    return;
  const BlockOffsets &Offsets = F.Offsets.emplace(F.CFG, F.MF, F.Sizes);
  MapVector<MachineBasicBlock *, SmallVector<const Jump *, 4>> ByTarget;
  for (const Jump &J : Offsets.Jumps)
    if (J.IsFar && !F.CFG[*J.From].HasHiddenEdges && !J.To->isEHPad() &&
        (F.isCold(*J.From) || F.isCold(*J.To)))
      ByTarget[J.To].push_back(&J);
  if (ByTarget.empty())
    return;
  F.Gate.consider(Rule::ChainJumps, F.MF.front());
  SmallVector<Gap, 16> Gaps;
  for (BlockChain Chain : allChains(F.CFG, F.MF))
    if (!declineIf(Prologue &&
                       Offsets.endOf(*Chain.Last) <= Offsets.startOf(*Prologue),
                   "the unwind table has no frame above the prologue"))
      Gaps.push_back({Chain.Last, Offsets.endOf(*Chain.Last)});
  for (ArrayRef<const Jump *> Far : make_second_range(ByTarget))
    while (!Far.empty())
      Far = Far.drop_front(chainFirst(F, Far, Gaps));
}

} // namespace refold
