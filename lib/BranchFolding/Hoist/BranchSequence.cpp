// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "BranchFolding/Hoist/BranchSequence.h"

using namespace llvm;

namespace refold {

/// How far above the branch its comparison is looked for.
static constexpr unsigned CompareReach = 4;

BranchSequence::BranchSequence(const FoldingContext &F, MachineBasicBlock &B,
                               bool FarCompare)
    : Cold(F.CFG[B].ForSize || F.CFG[B].Frequency <= 1) {
  for (MachineInstr &MI : reverse(B.terminators()))
    if (!MI.isDebugInstr())
      Instrs.push_back(&MI);
  Branches = Instrs.size();

  auto FeedsBranch = [&](const MachineOperand &Def) {
    return any_of(ArrayRef(Instrs).take_front(Branches),
                  [&](MachineInstr *Branch) {
                    return Branch->readsRegister(Def.getReg(), &F.TRI);
                  });
  };
  bool Found = false;
  for (MachineInstr &MI :
       reverse(make_range(B.begin(), B.getFirstTerminator()))) {
    if (isDebugOrProbe(MI) || MI.isCFIInstruction())
      continue;
    if (Found || Instrs.size() - Branches == (FarCompare ? CompareReach : 1))
      break;
    if (declineIf(F.Motion.isBarrier(MI), "a barrier is in the way"))
      break;
    Instrs.push_back(&MI);
    Found = any_of(MI.all_defs(), FeedsBranch);
  }
  if (!Found)
    Instrs.truncate(Branches);
  std::reverse(Instrs.begin(), Instrs.end());
}

} // namespace refold
