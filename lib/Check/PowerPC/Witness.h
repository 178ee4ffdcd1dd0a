// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Checks one rewrite of a PowerPC hook or pass. Nothing here may use
// lib/PowerPC: a mistake that both shared would go unseen.

#ifndef REFOLD_CHECK_POWERPC_WITNESS_H
#define REFOLD_CHECK_POWERPC_WITNESS_H

#include "Support/Rules.h"
#include "llvm/CodeGen/MachineFunction.h"

namespace refold::check::ppc {

/// Why a rewrite is not proved. Without a reason, it is.
struct Finding {
  const char *Reason = nullptr;
  bool Undecided = false;
};
constexpr Finding UnknownInstr{"it does not know an instruction", true};

/// What a rule says it did: New, in program order, takes the place of Old.
struct Witness {
  Rule By;
  const llvm::MachineFunction &MF;
  llvm::ArrayRef<const llvm::MachineInstr *> Old, New;

  // Each raises an error if the rewrite is wrong, or warns if it cannot tell.
  void verifyCopy(llvm::MCRegister Dest, llvm::MCRegister Src, bool Kill) const;
  void verifyStackAccess(bool Stores, llvm::Register Reg, int Slot,
                         const llvm::TargetRegisterClass &RC) const;
  /// One instruction became another that computes exactly the same.
  void verifyInstr() const;
  /// Old is a rotate and its readers; New, also in the block, their successors.
  void verifyRotates() const;
  /// Old is still in its block. New is there too, or will go where Old ends.
  void verifySum() const;
  /// Old was a run of instructions in SSA form. New is their order now.
  void verifyOrder(llvm::AAResults &AA) const;

  llvm::StringRef name(const llvm::MachineInstr &MI) const;
  bool hasFeature(llvm::StringRef Name) const;

private:
  void report(Finding Result) const;
};

Finding compareInserts(const Witness &W);
Finding compareSums(const Witness &W);

} // namespace refold::check::ppc

#endif
