// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_TWOADDRESS_LIVENESS_H
#define REFOLD_TWOADDRESS_LIVENESS_H

#include "TwoAddress/TwoAddress.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/CodeGen/MachineInstr.h"

namespace refold::twoaddr {

/// Hides which liveness analysis exists, if any.
///
/// While the pass runs, kill and dead flags are the only record of where a
/// value ends: rules read the flags, keep them true, and report the
/// instructions they change. commit() then derives the analyses again for the
/// registers of those instructions, once each. No rule changes which blocks a
/// register lives through, so that much stays valid meanwhile.
class Liveness {
public:
  Liveness(llvm::MachineFunction &MF, const TwoAddressAnalyses &Analyses);

  /// Whether every last read has a kill flag. Otherwise only some do.
  bool knowsAllKills() const { return Known.Variables || Known.Intervals; }

  /// Whether \p Reg is live from the top of \p MBB to its bottom. True when
  /// there is no telling.
  bool livesThrough(llvm::Register Reg,
                    const llvm::MachineBasicBlock &MBB) const;

  /// \p MI is new, or has been put back after removed().
  void inserted(llvm::MachineInstr &MI);
  /// \p MI is about to leave its place.
  void removed(llvm::MachineInstr &MI);
  /// The operands of \p MI are about to change.
  void changed(const llvm::MachineInstr &MI);
  /// A kill flag of \p Reg has been set or cleared.
  void changed(llvm::Register Reg);
  /// \p Copy is new, and feeds a tie of \p Tied. It may have taken over the
  /// kill of its source. The same as inserted(), but quicker.
  void insertedForTie(llvm::MachineInstr &Copy, llvm::MachineInstr &Tied);
  /// A read of \p Reg has gone for good, so that it may end earlier.
  void lostRead(llvm::Register Reg);
  /// Every mention of \p From now names \p Into.
  void merged(llvm::Register From, llvm::Register Into);

  void commit();

private:
  void flagKillsFromIntervals();
  void listKills(llvm::Register Reg);
  void commitIntervals();

  llvm::MachineFunction &MF;
  llvm::MachineRegisterInfo &MRI;
  TwoAddressAnalyses Known;
  /// By virtual register index.
  llvm::BitVector Stale;
  bool PhysicalRangeStale = false;
};

} // namespace refold::twoaddr

#endif
