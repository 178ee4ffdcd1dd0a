// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Copies and ties join registers into chains, and the coalescer gives a whole
// chain one register if it can. What it cannot move are the anchors at a
// chain's ends: physical registers, and the registers that were PHIs.
//
//   %a = COPY $rdi          origin of %a and %b: $rdi
//   %b = NOT killed %a
//   %c = ADD killed %b, killed %x
//   $rax = COPY killed %c   goal of %c: $rax
//
// A chain between two different anchors costs a copy somewhere. All searches
// here are bounded, and only profitability rests on them.

#ifndef REFOLD_TWOADDRESS_VALUEFLOW_H
#define REFOLD_TWOADDRESS_VALUEFLOW_H

#include "TwoAddress/RegisterEvents.h"

namespace refold::twoaddr {

/// Where the chain that leads to a value begins.
struct Origin {
  /// Null when an ordinary instruction begins it, in any register it likes.
  llvm::Register Anchor;
  /// The first virtual register of the chain.
  llvm::Register Head;
  /// A former PHI that some value on the way is copied to as well.
  llvm::Register Feeds;
};

/// An anchor that a value's chain can reach.
struct Goal {
  llvm::Register Anchor;
  /// How often the coldest part of the way there runs.
  unsigned Weight;
  unsigned Copies;
  bool InBlock;
};
using Goals = llvm::SmallVector<Goal, 4>;

class ValueFlow {
public:
  ValueFlow(const Context &C, RegisterEvents &Events,
            const llvm::MachineLoopInfo *Loops)
      : C(C), Events(Events), Loops(Loops) {}

  /// A register that still holds the value of \p Reg after \p MI: \p Reg
  /// itself, or a copy that will be coalesced with it. Null if the value dies.
  llvm::Register survivor(llvm::Register Reg,
                          const llvm::MachineInstr &MI) const;

  /// Whether \p MBB may hold the last read of \p Reg.
  bool mayEndIn(llvm::Register Reg, const llvm::MachineBasicBlock &MBB) const;

  Origin origin(llvm::Register Reg) const;
  /// Nearest first.
  Goals goals(const Tie &T) const;

  /// Whether a call may run between the def of \p Reg and \p MI.
  bool spansCall(llvm::Register Reg, const llvm::MachineInstr &MI) const;
  /// Whether a call may run before the result of \p T is last read.
  bool outlivesCall(const Tie &T) const;

  /// When \p Anchor was last needed for another value in this block.
  RegisterEvents::Time busyUntil(llvm::Register Anchor) const;

private:
  llvm::Register copySource(llvm::Register Reg) const;
  llvm::Register overwritten(llvm::Register Reg) const;
  bool isLiveAfter(llvm::Register Reg, const llvm::MachineInstr &MI) const;
  llvm::Register successor(const llvm::MachineOperand &Read) const;
  llvm::Register phiFedBy(llvm::Register Reg) const;
  llvm::Register valueOfPhi(llvm::Register Phi) const;
  unsigned weight(const llvm::MachineBasicBlock &MBB) const;

  const Context &C;
  RegisterEvents &Events;
  const llvm::MachineLoopInfo *Loops;
  mutable llvm::SmallDenseMap<llvm::Register, llvm::Register, 8> PhiValues;
};

} // namespace refold::twoaddr

#endif
