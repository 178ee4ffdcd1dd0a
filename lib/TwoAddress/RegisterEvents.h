// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_TWOADDRESS_REGISTEREVENTS_H
#define REFOLD_TWOADDRESS_REGISTEREVENTS_H

#include "TwoAddress/Context.h"

namespace refold::twoaddr {

/// What has happened to each register between the top of a block and the
/// instruction being improved. The block is read only when a question comes.
/// Only profitability rests on the answers.
class RegisterEvents {
public:
  /// Counts real instructions. Zero stands for "not in this block".
  using Time = unsigned;

  explicit RegisterEvents(const Context &C) : C(C) {}

  /// What precedes \p MI may not change afterwards.
  void setPosition(const llvm::MachineInstr &MI) {
    Present = &MI;
    IsBehind = true;
  }

  Time now();
  Time definedAt(llvm::Register Reg) { return local(of(Reg).Defined); }
  Time lastReadAt(llvm::Register Reg) { return local(of(Reg).Read); }
  bool hasEnded(llvm::Register Reg) { return local(of(Reg).Ended); }
  Time lastCallAt();
  Time clobberedAt(llvm::MCRegister Reg);
  /// The result of the tie at which \p Reg died, if it did.
  llvm::Register overwriterOf(llvm::Register Reg);

private:
  struct Positions {
    Time Defined, Read, Ended;
    unsigned Overwriter;
  };

  void catchUp();
  void takeIn(const llvm::MachineInstr &MI);
  Time local(Time T) const { return T > BlockStart ? T : 0; }
  const Positions &of(llvm::Register Reg);

  const Context &C;
  const llvm::MachineInstr *Present = nullptr, *Last = nullptr;
  bool IsBehind = false;
  Time Clock = 0, BlockStart = 0, Called = 0;
  llvm::SmallVector<Positions, 128> Virtual;
  /// The latest writes to physical registers since the last call.
  llvm::SmallVector<std::pair<llvm::MCRegister, Time>, 16> Overwritten;
};

} // namespace refold::twoaddr

#endif
