// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_TWOADDRESS_IMPROVER_H
#define REFOLD_TWOADDRESS_IMPROVER_H

#include "TwoAddress/Reorder.h"
#include "TwoAddress/ValueFlow.h"

namespace refold::twoaddr {

/// Decides, tie by tie, how to spare the copy that lowering would add. It runs
/// before any lowering, while each value still has one definition.
class Improver {
public:
  Improver(Context &C, const llvm::MachineLoopInfo *Loops)
      : C(C), Past(C), Flow(C, Past, Loops) {}

  /// Call in block order. Returns true if \p MI was moved or replaced: then
  /// carry on from whatever now follows the instruction that preceded it.
  bool improve(llvm::MachineInstr &MI);

private:
  /// An input that could take the tied position.
  struct Candidate {
    unsigned Idx;
    llvm::Register Reg;
    /// What keeps its value alive after the instruction, if anything does.
    llvm::Register Survivor;
  };
  using Candidates = llvm::SmallVector<Candidate, 3>;

  bool improveTie(const Tie &T);
  Candidates candidates(const Tie &T) const;
  bool overwriteDying(const Tie &T, const Candidates &Inputs);
  bool spareLiveSource(const Tie &T, const Candidates &Inputs);
  bool tryMove(llvm::MachineInstr &MI, const std::optional<Reordering> &Plan,
               Rule Plain);
  bool convert(const Tie &T, Rule Why);

  std::optional<Rule> reasonToPrefer(const Tie &T, const Candidate &Other,
                                     const Goals &Ends) const;
  std::optional<Rule> reasonToUntie(const Tie &T, const Goals &Ends) const;
  int localFit(const Origin &From, const Goals &Ends) const;
  int chainFit(const Origin &From, const Goals &Ends) const;
  bool isStillInAnchor(const Origin &From) const;

  Context &C;
  History Past;
  ValueFlow Flow;
  /// Each instruction starts one reordering at most, so reordering ends.
  llvm::SmallPtrSet<const llvm::MachineInstr *, 16> Reordered;
};

} // namespace refold::twoaddr

#endif
