// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What the files of two-address lowering share.

#ifndef REFOLD_TWOADDRESS_CONTEXT_H
#define REFOLD_TWOADDRESS_CONTEXT_H

#include "Machine/CodeMotionLegality.h"
#include "Support/RuleGate.h"
#include "Support/Witness.h"
#include "Target/TargetTraits.h"
#include "TwoAddress/Liveness.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include <optional>

namespace refold::twoaddr {

struct Context {
  llvm::MachineFunction &MF;
  llvm::MachineRegisterInfo &MRI;
  const llvm::TargetInstrInfo &TII;
  const llvm::TargetRegisterInfo &TRI;
  Liveness &Live;
  RuleGate &Gate;
  Witness &Claims;
  /// Built on demand, since most functions have nothing to reorder.
  mutable std::optional<CodeMotionLegality> Motion = std::nullopt;

  const CodeMotionLegality &legality() const {
    return Motion ? *Motion : Motion.emplace(MF);
  }
  bool mayMoveGroups() const {
    return Gate.enabled(Rule::MoveGroup) && traitsOf(MF).GroupMovesPay;
  }
};

/// A use that must name the register of a def, by operand positions.
struct Tie {
  llvm::MachineInstr *MI;
  unsigned DefIdx;
  unsigned UseIdx;

  llvm::MachineOperand &def() const { return MI->getOperand(DefIdx); }
  llvm::MachineOperand &use() const { return MI->getOperand(UseIdx); }
};

/// The ties of \p MI whose two registers still differ.
llvm::SmallVector<Tie, 2> openTies(llvm::MachineInstr &MI);

inline bool kills(const llvm::MachineInstr &MI, llvm::Register Reg) {
  for (const llvm::MachineOperand &MO : MI.operands())
    if (MO.isReg() && MO.isKill() && MO.getReg() == Reg)
      return true;
  return false;
}

/// Clears the kill flags of \p Reg on \p MI. Returns whether there was one.
inline bool takeKill(llvm::MachineInstr &MI, llvm::Register Reg) {
  bool Killed = false;
  for (llvm::MachineOperand &MO : MI.operands())
    if (MO.isReg() && MO.isKill() && MO.getReg() == Reg) {
      MO.setIsKill(false);
      Killed = true;
    }
  return Killed;
}

// Mandatory lowering.
void lowerTies(Context &C, llvm::MachineInstr &MI);
void lowerInsertSubreg(Context &C, llvm::MachineInstr &MI);
void lowerRegSequence(Context &C, llvm::MachineInstr &MI);

/// Returns whether anything moved.
bool setResultsBeforeCalls(Context &C);

// Improvements that ask the target for another form of the instruction. Each
// changes nothing when it fails.
bool commute(Context &C, const Tie &T, unsigned OtherIdx, Rule Why);
llvm::MachineInstr *convertToThreeAddress(Context &C, const Tie &T, Rule Why);
bool unfoldLoad(Context &C, const Tie &T);
bool useX86Form(Context &C, const Tie &T);

/// Whether conversion gives an x86 LEA that is about as short as \p MI.
bool becomesShortLEA(const Context &C, const llvm::MachineInstr &MI);
/// Whether the LEA for convertible \p MI is longer than \p MI and a copy.
bool becomesLongLEA(const Context &C, const llvm::MachineInstr &MI);

} // namespace refold::twoaddr

#endif
