// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_CHECK_OPBUILDER_H
#define REFOLD_CHECK_OPBUILDER_H

#include "Check/Program.h"

namespace refold::check {

/// Says what single instructions mean.
class OpBuilder {
public:
  OpBuilder(Program &Out, const Locations &Locs,
            const llvm::MachineFunction &MF, Stage At);

  /// Nothing for an instruction that changes no value.
  std::optional<Op> instruction(const Instr &I);

  /// What the conditional branches among \p Branches test together.
  Op test(llvm::ArrayRef<const Instr *> Branches, Shape Condition);

  struct ConditionalExit {
    Op Test, Exit;
    bool Reversed;
  };
  /// Takes a conditional tail call apart into a branch and a plain tail call.
  std::optional<ConditionalExit> conditionalExit(const Instr &I);

  /// The unwinder's delivery of an exception to a landing pad.
  Op landing();

private:
  Op exit(const Instr &I, const llvm::MCInstrDesc &Desc,
          llvm::ArrayRef<llvm::MachineOperand> Operands);

  Program &Out;
  const Locations &Locs;
  const llvm::TargetInstrInfo &TII;
  Stage At;
};

} // namespace refold::check

#endif
