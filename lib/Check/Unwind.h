// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_CHECK_UNWIND_H
#define REFOLD_CHECK_UNWIND_H

#include "Check/FunctionSnapshot.h"

namespace refold::check {

/// What the CFI directives on the way to an instruction say, as hashes. A part
/// is empty where paths that join disagree about it.
struct UnwindState {
  std::optional<uint64_t> FrameAddress, SavedRegisters;
};

/// The unwind state throughout an image, propagated along its CFG.
class UnwindStates {
public:
  UnwindStates(const FunctionSnapshot &Code, const llvm::MachineFunction &MF);

  UnwindState before(const Instr &I) const;
  /// Once the directives that directly follow \p I have applied.
  UnwindState after(const Instr &I) const;
  /// Whether \p I runs after the prologue, yet is laid out before it.
  bool precedesItsPrologue(const Instr &I) const;

private:
  struct Rules {
    uint64_t Base = 0;
    int64_t Offset = 0;
    /// A register and a hash of how to restore it, sorted.
    llvm::SmallVector<std::pair<unsigned, uint64_t>, 8> Saved;
    bool FrameKnown = true, SavedKnown = true;

    void setSaved(unsigned Reg, std::optional<uint64_t> How);
    void apply(const llvm::MCCFIInstruction &Directive);
    bool meet(const Rules &Other);
    UnwindState summary() const;
  };

  std::vector<std::optional<Rules>> statesAtEntries() const;
  const llvm::MCCFIInstruction &directiveOf(const Instr &I) const;
  UnwindState at(unsigned Index) const;

  const FunctionSnapshot &Code;
  const llvm::MachineFunction &MF;
  unsigned FirstDirective = 0;
  /// Indices into Code.Instrs, in order, and the state from each on: the start
  /// of every block, and every directive.
  llvm::SmallVector<std::pair<unsigned, UnwindState>, 0> Changes;
};

} // namespace refold::check

#endif
