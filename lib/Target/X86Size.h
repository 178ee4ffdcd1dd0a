// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_TARGET_X86SIZE_H
#define REFOLD_TARGET_X86SIZE_H

#include "llvm/ADT/DenseMap.h"

namespace llvm {
class MachineInstr;
class TargetInstrInfo;
class TargetRegisterInfo;
} // namespace llvm

namespace refold {

/// Estimates the length of an x86 instruction's encoding.
class X86Size {
public:
  /// What the opcode alone says.
  struct Form {
    /// Prefixes, opcode and ModRM.
    uint8_t Bytes = 0;
    /// A register from the upper eight would need a prefix.
    bool MayExtend = false;
    uint8_t ImmediateBytes = 0;
    bool HasShortImmediate = false;
    /// Operand numbers, or -1.
    int8_t Address = -1, Immediate = -1;
  };
  /// By opcode. It saves time to keep them from one function to the next.
  using Forms = llvm::DenseMap<unsigned, Form>;

  X86Size(const llvm::TargetInstrInfo &TII, const llvm::TargetRegisterInfo &TRI,
          Forms &Known)
      : TII(TII), TRI(TRI), Known(Known) {}

  unsigned of(const llvm::MachineInstr &MI) const;

private:
  Form formOf(const llvm::MachineInstr &MI) const;
  unsigned addressBytes(const llvm::MachineInstr &MI, unsigned First) const;

  const llvm::TargetInstrInfo &TII;
  const llvm::TargetRegisterInfo &TRI;
  Forms &Known;
};

} // namespace refold

#endif
