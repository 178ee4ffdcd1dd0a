// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_CHECK_DISJOINTNESS_H
#define REFOLD_CHECK_DISJOINTNESS_H

#include "Check/RegisterFile.h"

namespace refold::check {

class ScratchFunction;

/// Tells which plain loads and stores cannot touch the same byte.
class Disjointness {
public:
  Disjointness(const llvm::MachineFunction &MF, ScratchFunction &ScratchMF)
      : MF(MF), ScratchMF(ScratchMF) {}

  /// An instruction, and the value of each register that it reads.
  struct Access {
    const Instr &I;
    llvm::ArrayRef<Value> Inputs;
  };

  bool apart(Access A, Access B);
  /// For asking the target about \p I.
  const llvm::MachineInstr &rebuild(const Instr &I);

private:
  struct Address {
    /// The base is input number Input, or else stack slot Slot.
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
  bool apartByOffset(Access A, Access B);
  bool apartOnTarget(Access A, Access B);
  std::optional<Address> addressOf(const Instr &I);

  const llvm::MachineFunction &MF;
  ScratchFunction &ScratchMF;
  llvm::MachineBasicBlock *ScratchMBB = nullptr;
  llvm::DenseMap<const Instr *, std::optional<Address>> Addresses;
  llvm::DenseMap<const Instr *, const llvm::MachineInstr *> Rebuilt;
};

} // namespace refold::check

#endif
