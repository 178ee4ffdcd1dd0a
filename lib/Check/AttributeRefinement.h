// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_CHECK_ATTRIBUTEREFINEMENT_H
#define REFOLD_CHECK_ATTRIBUTEREFINEMENT_H

#include "Check/Check.h"
#include "Check/Program.h"
#include "Check/Unwind.h"
#include "Check/VerifyFailure.h"

namespace refold::check {

/// An instruction also makes promises to later passes and to the unwinder:
/// flags, memory operands, CFI. One that stands in for another may make none
/// that the other did not.
class AttributeRefinement {
public:
  /// Without \p Strict, stock's habits pass where they have no known victim.
  AttributeRefinement(const FunctionSnapshot &Old, const FunctionSnapshot &New,
                      const llvm::MachineFunction &MF, Stage At, bool Strict,
                      unsigned NumOriginalRegs);

  /// \p Old and \p New have one shape and run on corresponding paths. Returns
  /// what is wrong with \p New, or an empty string.
  llvm::StringRef compare(const Op &Old, const Op &New);
  /// The part of that which can fail for equal instructions.
  llvm::StringRef compareContexts(const Op &Old, const Op &New);

  /// No step stands for a jump, so those that the pass added are checked here.
  Finding checkAddedJumps() const;

  /// False before the frame exists.
  bool movesStackPointer(const Instr &I) const;

private:
  llvm::StringRef compareFlags(const Instr &Old, const Instr &New) const;
  llvm::StringRef compareAccesses(const Instr &Old, const Instr &New) const;
  llvm::StringRef compareRegisters(const Instr &Old, const Instr &New) const;
  llvm::StringRef compareClasses(const Instr &Old, const Instr &New) const;
  llvm::StringRef compareTies(const Instr &Old, const Instr &New) const;
  llvm::StringRef compareUnwinding(const Instr &Old, const Instr &New) const;
  llvm::StringRef whyNotMerged(const Instr &I) const;
  std::pair<unsigned, const llvm::DILocation *> probeOf(const Instr &I) const;

  const FunctionSnapshot &OldCode, &NewCode;
  const llvm::MachineFunction &MF;
  unsigned NumOriginalRegs;
  bool Allocated, Strict;
  /// The unwind table follows the layout, and only x86 repairs what precedes
  /// the prologue.
  bool PrologueMustLead;
  UnwindStates OldUnwind, NewUnwind;
  llvm::Register StackPointer;
  /// For each instruction, the first of the other version that it was paired
  /// with.
  std::vector<const Instr *> PartnerOfOld, PartnerOfNew;
  /// Whether all the IR's calls of a function are `nomerge`. Found on demand.
  mutable std::optional<llvm::DenseMap<const llvm::Value *, bool>> NeverMerged;
};

} // namespace refold::check

#endif
