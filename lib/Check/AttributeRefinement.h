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
  AttributeRefinement(const FunctionSnapshot &Old, const FunctionSnapshot &New,
                      const llvm::MachineFunction &MF, Stage At);

  /// \p Old and \p New have one shape and run on corresponding paths. Returns
  /// what is wrong with \p New, or an empty string.
  llvm::StringRef compare(const Op &Old, const Op &New);

  /// Forgets which instructions have been paired.
  void reset() { Unmergeable.clear(); }

private:
  llvm::StringRef compareUnwinding(const Instr &Old, const Instr &New) const;
  bool movesStackPointer(const Instr &I) const;
  bool gainsReservedRegister(const Instr &Old, const Instr &New) const;

  Stage At;
  /// The unwind table follows the layout, and only x86 repairs what precedes
  /// the prologue.
  bool PrologueMustLead;
  const llvm::MachineRegisterInfo &MRI;
  UnwindStates OldUnwind, NewUnwind;
  llvm::Register StackPointer;
  /// The first old instruction that each new one stood for, if either forbids
  /// merging.
  llvm::DenseMap<const Instr *, const Instr *> Unmergeable;
};

/// Checks that the use-def lists hold exactly the function's register operands.
Finding checkUseLists(const llvm::MachineFunction &MF);

} // namespace refold::check

#endif
