// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_TWOADDRESS_TIEOPTIMIZER_H
#define REFOLD_TWOADDRESS_TIEOPTIMIZER_H

#include "TwoAddress/Reorder.h"
#include "TwoAddress/ValueFlow.h"

namespace refold::twoaddr {

/// Decides, tie by tie, how to spare the copy that lowering would add. It runs
/// before any lowering, while each value still has one definition.
class TieOptimizer {
public:
  TieOptimizer(Context &C, const llvm::MachineLoopInfo *Loops)
      : C(C), Events(C), Flow(C, Events, Loops) {}

  /// Call in block order. Returns true if \p MI was moved or replaced: then
  /// carry on from whatever now follows the instruction that preceded it.
  bool improve(llvm::MachineInstr &MI);

private:
  /// An input that could take the tied position.
  struct Candidate {
    unsigned Idx;
    /// What keeps its value alive after the instruction, if anything does.
    llvm::Register Survivor;
  };
  using Candidates = llvm::SmallVector<Candidate, 3>;

  Candidates candidates(const Tie &T) const;
  bool tieDyingInput(const Tie &T, const Candidates &Inputs);
  bool avoidCopyOfLiveSource(const Tie &T, const Candidates &Inputs);
  InstrList region(llvm::MachineInstr &MI, llvm::Register Survivor) const;
  bool reorder(const std::optional<Reordering> &Plan, Rule Why);

  Context &C;
  RegisterEvents Events;
  ValueFlow Flow;
  bool MayReorder = false;
  bool HasSeveralTies = false;
  /// Instructions that have started a reordering and await their second visit.
  /// None may start another, so reordering ends.
  llvm::SmallPtrSet<const llvm::MachineInstr *, 16> Reordered;
};

} // namespace refold::twoaddr

#endif
