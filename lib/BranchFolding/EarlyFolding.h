// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_BRANCHFOLDING_EARLYFOLDING_H
#define REFOLD_BRANCHFOLDING_EARLYFOLDING_H

#include "BranchFolding/BranchFolding.h"
#include "BranchFolding/FlowGraph.h"
#include "Machine/Motion.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

namespace refold {

/// What the rules that run in SSA form share.
struct EarlyFolder {
  /// How many instructions one may cross.
  static constexpr unsigned Window = 16;
  using Instrs = llvm::SmallVector<llvm::MachineInstr *, Window>;

  EarlyFolder(llvm::MachineFunction &MF, RuleGate &Gate);

  /// Whether \p A, with other registers, could stand for \p B in another block.
  bool mayShare(const llvm::MachineInstr &A, const llvm::MachineInstr &B) const;
  /// The first instructions of \p B.
  Instrs readUntilBarrier(Block &B) const;
  /// Forgets where the values that \p MI names die.
  void clearKills(llvm::MachineInstr &MI);

  llvm::MachineRegisterInfo &MRI;
  const llvm::TargetInstrInfo &TII;
  RuleGate &Gate;
  Motion Moves;
  /// The registers that clearKills() has dealt with. It visits every use.
  llvm::DenseSet<llvm::Register> NeverKilled;
};

bool hoistEarly(EarlyFolder &F, Block &B);
bool sinkEarly(EarlyFolder &F, Block &S);
bool guardSharedPhis(llvm::MachineFunction &MF, RuleGate &Gate);

} // namespace refold

#endif
