// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_POWERPC_ARITHMETIC_H
#define REFOLD_POWERPC_ARITHMETIC_H

#include "PowerPC/Names.h"

namespace refold::ppc {

/// What an instruction computes from factors a and b and addends x and y.
enum Operation : uint8_t {
  Add,       ///< x + y
  Sub,       ///< x - y
  Mul,       ///< a*b
  MulAdd,    ///< a*b + x
  MulSub,    ///< a*b - x
  NegMulAdd, ///< -(a*b + x)
  NegMulSub, ///< -(a*b - x)
  NumOperations
};

/// The floating-point instructions of one type and one operand layout.
struct Family {
  Class Registers;
  std::array<Op, NumOperations> Opcodes;
  /// From MulAdd on, the VSX forms that overwrite a factor, not the addend.
  std::array<Op, NumOperations - MulAdd> FactorForms;

  bool isVSX() const { return FactorForms[0] != Op::Other; }
  /// Operand numbers in a multiply-add. The second factor follows the first.
  unsigned addend() const { return isVSX() ? 1 : 3; }
  unsigned factor() const { return isVSX() ? 2 : 1; }
};

/// An instruction's place among the families; false if it has none.
struct Arithmetic {
  const Family *Kin = nullptr;
  Operation Does = NumOperations;

  explicit operator bool() const { return Kin != nullptr; }
  bool is(const Family *F, Operation O) const { return Kin == F && Does == O; }
  bool isFused() const { return Kin && Does >= MulAdd; }
  bool overwritesAddend() const { return isFused() && Kin->isVSX(); }
};

Arithmetic classify(const llvm::MachineInstr &MI);

/// Whether \p MI's flags allow regrouping and it names virtual registers only.
/// Like privateDef(), it tells the trace why not.
bool mayReassociate(const llvm::MachineInstr &MI);

/// Whether \p MI reads or sets the rounding mode or the exception flags, other
/// than by computing.
bool accessesFPStatus(const llvm::MachineInstr &MI);

/// The instruction that defines all of \p Use, if it is in the same block and
/// nothing else reads its result.
llvm::MachineInstr *privateDef(const llvm::MachineOperand &Use);

/// The flags that all of \p Sources have and that survive regrouping.
uint32_t commonFlags(llvm::ArrayRef<llvm::MachineInstr *> Sources);

/// Builds an instruction, in no block and with no kill flag. \p Inputs are
/// those of a, b, x and y that the operation has, in that order.
llvm::MachineInstr *buildArithmetic(llvm::MachineFunction &MF, Arithmetic What,
                                    llvm::Register Result,
                                    llvm::ArrayRef<llvm::MachineOperand> Inputs,
                                    const llvm::DebugLoc &DL, uint32_t Flags);

inline llvm::MachineOperand useOf(llvm::Register Reg) {
  return llvm::MachineOperand::CreateReg(Reg, /*isDef=*/false);
}

} // namespace refold::ppc

#endif
