// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_MACHINE_CODEMOTIONLEGALITY_H
#define REFOLD_MACHINE_CODEMOTIONLEGALITY_H

#include "Machine/DebugValues.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/CodeGen/MachineBasicBlock.h"

namespace llvm {
class MachineFunction;
class MachineInstr;
class TargetInstrInfo;
class TargetRegisterInfo;
class MachineRegisterInfo;
} // namespace llvm

namespace refold {

/// Answers "may this instruction cross those?", before allocation or after.
/// Crossed instructions are listed in program order, without debug
/// instructions and unwind directives, which never change an answer.
class CodeMotionLegality {
public:
  using Crossed = llvm::ArrayRef<llvm::MachineInstr *>;

  explicit CodeMotionLegality(const llvm::MachineFunction &MF);

  bool writesStackPointer(const llvm::MachineInstr &MI) const;

  /// Whether nothing may cross \p MI.
  bool isBarrier(const llvm::MachineInstr &MI) const;
  bool isMovable(const llvm::MachineInstr &MI) const;

  /// \p MI is movable, and \p Others holds no barrier but branches.
  bool mayHoistAbove(const llvm::MachineInstr &MI, Crossed Others) const;
  bool maySinkBelow(const llvm::MachineInstr &MI, Crossed Others) const;

  /// Mends kill flags and variable locations for \p MI's crossing a range.
  using Position = llvm::MachineBasicBlock::iterator;
  void noteHoistAbove(llvm::MachineInstr &MI, Position From, Position To) const;
  void noteSinkBelow(llvm::MachineInstr &MI, Position From, Position To) const;

private:
  enum class Direction { Up, Down };
  bool isStackPointerDef(const llvm::MachineOperand &MO) const {
    return MO.isReg() && MO.isDef() &&
           MO.getReg().id() < IsStackPointer.size() &&
           IsStackPointer.test(MO.getReg().id());
  }
  static bool hiddenWriteConflicts(const llvm::MachineInstr &MI, Crossed Others,
                                   Direction Way);
  bool mayCross(const llvm::MachineInstr &MI, Crossed Others,
                Direction Way) const;

  const llvm::MachineFunction &MF;
  const llvm::TargetInstrInfo &TII;
  const llvm::TargetRegisterInfo &TRI;
  const llvm::MachineRegisterInfo &MRI;
  bool PseudosDeclareWrites;
  /// The stack pointer, its parts and the registers it is part of.
  llvm::BitVector IsStackPointer;
};

} // namespace refold

#endif
