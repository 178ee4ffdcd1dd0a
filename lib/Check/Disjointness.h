// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_CHECK_DISJOINTNESS_H
#define REFOLD_CHECK_DISJOINTNESS_H

#include "Check/Terms.h"

namespace refold::check {

class ScratchFunction;

/// Tells which plain loads and stores cannot touch the same byte.
class Disjointness {
public:
  Disjointness(const llvm::MachineFunction &MF, ScratchFunction &ScratchMF)
      : MF(MF), ScratchMF(ScratchMF) {}

  /// By their memory operands alone.
  bool apart(const Instr &A, const Instr &B) const;
  /// For two Applys of one version, also by their addresses.
  bool apart(const Terms &Values, Value A, Value B) {
    return apart(Values, A, *Values.op(A).Source, B, *Values.op(B).Source);
  }
  /// The same, with the memory operands of other instructions of their shapes.
  bool apart(const Terms &Values, Value A, const Instr &First, Value B,
             const Instr &Second);

private:
  struct Address {
    /// The base is input Input of the Apply, or else stack slot Slot.
    std::optional<unsigned> Input;
    int Slot = 0;
    /// Tells x86's segments apart, which the target leaves out of the base.
    unsigned Space = 0;
    int64_t Offset = 0, Size = 0;
    /// Both are in multiples of the vector length's factor.
    bool Scalable = false;
  };

  bool apart(const llvm::MachineMemOperand &A,
             const llvm::MachineMemOperand &B) const;
  bool apartByOffset(const Terms &Values, Value A, const Instr &First, Value B,
                     const Instr &Second);
  bool apartOnTarget(const Terms &Values, Value A, const Instr &First, Value B,
                     const Instr &Second);
  std::optional<Address> addressOf(const Instr &I);
  const llvm::MachineInstr &rebuild(const Instr &I);

  const llvm::MachineFunction &MF;
  ScratchFunction &ScratchMF;
  llvm::MachineBasicBlock *ScratchMBB = nullptr;
  llvm::DenseMap<const Instr *, std::optional<Address>> Addresses;
  llvm::DenseMap<const Instr *, const llvm::MachineInstr *> Rebuilt;
};

} // namespace refold::check

#endif
