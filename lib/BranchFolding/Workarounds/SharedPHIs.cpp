// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//   a: call f        next: %1 = PHI %x, a, %y, b
//   b: call g        pad:  %2 = PHI %x, a, %y, b
//
// Stock's PHI elimination gives identical PHIs one set of copies. If it meets
// `next` first, they go after the calls, and the pad never sees them. The
// coalescer often hides that, but any change to the code can reveal it. PHIs
// that list their inputs in different orders do not count as identical.

#include "BranchFolding/BranchFolding.h"
#include "BranchFolding/CFG/EditableCFG.h"
#include "Machine/Operands.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace llvm;

namespace refold {

static bool isEnteredMidBlock(const MachineBasicBlock &B) {
  return B.isEHPad() || B.isInlineAsmBrIndirectTarget();
}

static void moveOperand(MachineInstr &MI, unsigned From, unsigned To) {
  MachineOperand Moved = MI.getOperand(From);
  removeOperand(MI, From);
  insertOperand(MI, To, Moved);
}

static void listFirst(MachineBasicBlock &B, const MachineBasicBlock *From) {
  for (MachineInstr &Phi : B.phis())
    for (unsigned I = 3; I < Phi.getNumOperands(); I += 2)
      if (Phi.getOperand(I + 1).getMBB() == From) {
        moveOperand(Phi, I, 1);
        moveOperand(Phi, I + 1, 2);
      }
}

bool guardSharedPHIs(MachineFunction &MF, RuleGate &Gate) {
  bool Changed = false;
  SmallPtrSet<const MachineBasicBlock *, 16> EarlierJoins;
  for (MachineBasicBlock &B : MF) {
    if (B.pred_size() < 2 || B.empty() || !B.front().isPHI())
      continue;
    if (!isEnteredMidBlock(B)) {
      EarlierJoins.insert(&B);
      continue;
    }
    auto [Lowest, Highest] = std::minmax_element(
        B.pred_begin(), B.pred_end(),
        [](const MachineBasicBlock *X, const MachineBasicBlock *Y) {
          return X->getNumber() < Y->getNumber();
        });
    for (MachineBasicBlock *Next : (*Lowest)->successors())
      if (Next->pred_size() == B.pred_size() && EarlierJoins.contains(Next) &&
          Gate.admit(Rule::GuardSharedPhis, B)) {
        listFirst(*Next, *Lowest);
        listFirst(B, *Highest);
        Changed = true;
      }
  }
  return Changed;
}

} // namespace refold
