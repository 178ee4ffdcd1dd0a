// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_MACHINE_INSTRSIZE_H
#define REFOLD_MACHINE_INSTRSIZE_H

#include "Target/X86Size.h"

namespace llvm {
class MachineFunction;
class MachineInstr;
class TargetInstrInfo;
class TargetRegisterInfo;
} // namespace llvm

namespace refold {

/// Encoded sizes in bytes: the target's own where it has them, else estimates.
class InstrSize {
public:
  static constexpr unsigned ShortJumpReach = 127;

  InstrSize(const llvm::MachineFunction &MF, X86Size::Forms &KnownForms);

  unsigned of(const llvm::MachineInstr &MI) const;

  /// An unconditional jump over about \p Distance bytes.
  unsigned ofJump(unsigned Distance) const;
  unsigned ofConditionalJump(unsigned Distance) const;

  /// Whether a jump's size depends on how far it goes.
  bool hasShortJumps() const { return IsX86; }

private:
  const llvm::TargetInstrInfo &TII;
  X86Size Estimate;
  bool IsX86;
  bool IsThumb;
};

} // namespace refold

#endif
