// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_TWOADDRESS_HISTORY_H
#define REFOLD_TWOADDRESS_HISTORY_H

#include "TwoAddress/Context.h"

namespace refold::twoaddr {

/// What has happened to each register between the top of a block and the
/// instruction being improved. Read lazily, so a block without ties is free.
/// Only profitability rests on it.
class History {
public:
  /// Counts real instructions. Zero stands for "not in this block".
  using Time = unsigned;

  explicit History(const Context &C) : C(C) {}

  /// Takes in all that precedes \p MI, which may not change afterwards.
  void advanceTo(const llvm::MachineInstr &MI);

  Time now() const { return Clock + 1; }
  Time definedAt(llvm::Register Reg) const { return local(of(Reg).Defined); }
  Time lastReadAt(llvm::Register Reg) const { return local(of(Reg).Read); }
  bool hasEnded(llvm::Register Reg) const { return local(of(Reg).Ended); }
  Time lastCallAt() const { return local(Called); }
  Time clobberedAt(llvm::MCRegister Reg) const;

private:
  struct Events {
    Time Defined = 0, Read = 0, Ended = 0;
  };

  void takeIn(const llvm::MachineInstr &MI);
  Time local(Time T) const { return T > BlockStart ? T : 0; }
  Events of(llvm::Register Reg) const {
    unsigned Index = Reg.virtRegIndex();
    return Index < Virtual.size() ? Virtual[Index] : Events();
  }

  const Context &C;
  const llvm::MachineInstr *Last = nullptr;
  const llvm::MachineBasicBlock *Block = nullptr;
  Time Clock = 0, BlockStart = 0, Called = 0;
  std::vector<Events> Virtual;
  /// The latest copies into physical registers since the last call.
  llvm::SmallVector<std::pair<llvm::MCRegister, Time>, 16> Overwritten;
};

} // namespace refold::twoaddr

#endif
