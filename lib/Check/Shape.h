// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_CHECK_SHAPE_H
#define REFOLD_CHECK_SHAPE_H

#include "Check/FunctionSnapshot.h"

namespace llvm {
class TargetInstrInfo;
class TargetRegisterInfo;
} // namespace llvm

namespace refold::check {

/// Names the function that an instruction computes: a hash of everything in it
/// but the names of registers that could as well be others.
using Shape = uint64_t;

inline uint64_t mix(uint64_t Seed, uint64_t Next) {
  uint64_t Bits = (Seed * 0x9E3779B97F4A7C15) ^ Next;
  Bits = (Bits ^ (Bits >> 32)) * 0xD6E8FEB86659FD93;
  return Bits ^ (Bits >> 29);
}

/// \p Desc and \p Operands stand in for those of \p I, which is from \p Code.
Shape shapeOf(const Instr &I, const llvm::MCInstrDesc &Desc,
              llvm::ArrayRef<llvm::MachineOperand> Operands,
              const FunctionSnapshot &Code,
              const llvm::TargetRegisterInfo &TRI);

/// A branch condition and its reverse have one shape and opposite senses.
struct ConditionShape {
  Shape Test;
  bool Reversed;
};

ConditionShape shapeOf(llvm::ArrayRef<llvm::MachineOperand> Condition,
                       const llvm::TargetInstrInfo &TII);

} // namespace refold::check

#endif
