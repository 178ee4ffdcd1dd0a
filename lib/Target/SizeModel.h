// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_TARGET_SIZEMODEL_H
#define REFOLD_TARGET_SIZEMODEL_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/CodeGen/MachineInstr.h"
#include <memory>

namespace refold {

/// A set of registers of one bank, by their encodings.
using EncodingSet = uint32_t;
constexpr EncodingSet AnyRegister = ~0U;

/// What a short form asks of its first register, the result.
enum class SoftTie : uint8_t {
  None,
  ToSecond,
  ToEither,
  /// Either that, or every register is in its set.
  ToEitherOrInSets,
};

/// Works on sets as it does on single truths.
template <typename Bits>
Bits isMet(SoftTie Tie, Bits InSets, Bits IsSecond, Bits IsThird) {
  if (Tie == SoftTie::ToEitherOrInSets)
    return InSets | IsSecond | IsThird;
  if (Tie == SoftTie::None)
    return InSets;
  return InSets & (Tie == SoftTie::ToEither ? IsSecond | IsThird : IsSecond);
}

/// A shorter encoding that an instruction has, given the right registers.
struct ShortForm {
  static constexpr unsigned MaxRegisters = 3;

  void add(const llvm::MachineOperand &MO, EncodingSet Allowed) {
    if (MO.isReg() && MO.getReg() && Count != MaxRegisters) {
      Registers[Count] = MO.getReg();
      Sets[Count++] = Allowed;
    }
  }

  unsigned BytesSaved;
  SoftTie Tie = SoftTie::None;
  unsigned Count = 0;
  llvm::Register Registers[MaxRegisters] = {};
  EncodingSet Sets[MaxRegisters] = {};
};

/// Describes the two-byte twins of some four-byte opcodes.
struct ShortFormRow {
  /// Separated by spaces.
  llvm::StringLiteral Opcodes;
  /// How many operands, from the first, must be in Allowed. A frame index may
  /// stand for the second.
  uint8_t Registers;
  EncodingSet Allowed;
  SoftTie Tie = SoftTie::None;
  /// If Step is set, what the next operand must be.
  int Min = 0, Max = 0, Step = 0;
};

/// A jump that takes Near bytes within Reach of its target, and Far beyond.
struct JumpSize {
  unsigned Near, Far, Reach;

  unsigned over(unsigned Distance) const {
    return Distance <= Reach ? Near : Far;
  }
};

/// The bytes that one subtarget's code takes in a linked image. Only
/// profitability rests on it.
class SizeModel {
public:
  explicit SizeModel(const llvm::TargetSubtargetInfo &Target,
                     llvm::ArrayRef<ShortFormRow> Rows = {});
  virtual ~SizeModel() = default;

  virtual unsigned bytes(const llvm::MachineInstr &MI);
  /// \p Cond is from analyzeBranch, and empty for a plain jump.
  virtual JumpSize jump(llvm::ArrayRef<llvm::MachineOperand> Cond) const;
  /// What a later pass saves on the branch that ends \p From, if its target
  /// lies \p Distance bytes ahead.
  virtual unsigned savedByFusing(const llvm::MachineBasicBlock & /*From*/,
                                 llvm::ArrayRef<llvm::MachineOperand> /*Cond*/,
                                 int /*Distance*/) const {
    return 0;
  }
  bool hasShortJumps() const { return jump({}).Near != jump({}).Far; }
  /// Works before allocation too.
  virtual void shortForms(const llvm::MachineInstr &MI,
                          llvm::SmallVectorImpl<ShortForm> &Forms);

  unsigned CopyBytes = 4;
  /// The registers that most short forms need.
  EncodingSet LowRegisters = AnyRegister;
  /// To save and restore one of those, and one of the others.
  unsigned SaveLowBytes = 4, SaveHighBytes = 4;

protected:
  const llvm::TargetInstrInfo &TII;
  const llvm::TargetRegisterInfo &TRI;

private:
  llvm::ArrayRef<ShortFormRow> Rows;
  llvm::DenseMap<unsigned, llvm::SmallVector<const ShortFormRow *, 2>> ByOpcode;
};

/// Models learn as they go, so a pass keeps them from one function to the next.
class SizeModels {
public:
  SizeModel &of(const llvm::MachineFunction &MF);

private:
  llvm::SmallDenseMap<const llvm::TargetSubtargetInfo *,
                      std::unique_ptr<SizeModel>, 2>
      Known;
};

} // namespace refold

#endif
