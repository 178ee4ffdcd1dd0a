// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_BRANCHFOLDING_LAYOUT_BLOCKCHAINS_H
#define REFOLD_BRANCHFOLDING_LAYOUT_BLOCKCHAINS_H

#include "BranchFolding/CFG/EditableCFG.h"

namespace refold {

/// Blocks that fall into each other, from First to Last in the present layout.
struct BlockChain {
  MachineBasicBlock *First, *Last;

  auto blocks() const {
    return llvm::make_range(First->getIterator(),
                            std::next(Last->getIterator()));
  }
  void moveBefore(llvm::MachineFunction::iterator Where) const {
    First->getParent()->splice(Where, blocks().begin(), blocks().end());
  }
};

inline BlockChain chainOf(const EditableCFG &CFG, MachineBasicBlock &B) {
  BlockChain Chain{&B, &B};
  while (MachineBasicBlock *Before = CFG.fallingInto(*Chain.First))
    Chain.First = Before;
  while (CFG[*Chain.Last].Branch.leadsTo(CFG.next(*Chain.Last)))
    Chain.Last = Chain.Last->getNextNode();
  return Chain;
}

inline llvm::SmallVector<BlockChain, 16> allChains(const EditableCFG &CFG,
                                                   llvm::MachineFunction &MF) {
  llvm::SmallVector<BlockChain, 16> Chains;
  for (MachineBasicBlock *B = &MF.front(); B; B = CFG.next(*Chains.back().Last))
    Chains.push_back(chainOf(CFG, *B));
  return Chains;
}

} // namespace refold

#endif
