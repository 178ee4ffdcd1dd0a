// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_TARGET_TARGETTRAITS_H
#define REFOLD_TARGET_TARGETTRAITS_H

#include "Target/SizeModel.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace llvm {
class MachineFunction;
class MachineInstr;
class Triple;
} // namespace llvm

namespace refold {

/// What Refold knows of a target beyond what LLVM's interfaces say. The
/// defaults are safe for a target of which it knows nothing.
struct TargetTraits {
  /// No instruction, COPY included, expands to code that writes a status
  /// register which it does not declare.
  bool PseudosDeclareWrites = false;
  /// The pipeline has the if-converter, and so a copy of stock's folder.
  bool RunsIfConverter = false;
  /// Whether sparing a copy is worth moving slow instructions, or several.
  bool GroupMovesPay = true;
  /// Opcodes that cannot trap and have no effect beyond their operands, by
  /// name. LLVM's tables do not say this: they lack flags for instructions
  /// that stock never speculates, such as PowerPC's privileged `mfmsr`.
  llvm::ArrayRef<llvm::StringLiteral> Speculatable;

  /// The register classes within which values are renamed. Each has at most 32
  /// registers, with distinct encodings and no overlap.
  llvm::ArrayRef<llvm::StringLiteral> RegisterBanks;
  /// The first four argument registers, if the machine outliner runs by default
  /// under minsize.
  EncodingSet OutlinedArguments = 0;
  /// The registers of the first bank that a prologue may overwrite without
  /// asking, wherever shrink wrapping puts it. LLVM relies on their being late
  /// in the allocation order. Null if there are none.
  EncodingSet (*PrologueScratch)(const llvm::MachineFunction &) = nullptr;
  /// Null if LLVM's sizes will do, and registers make no difference to them.
  std::unique_ptr<SizeModel> (*CreateSizeModel)(
      const llvm::TargetSubtargetInfo &) = nullptr;

  bool isSpeculatable(const llvm::MachineInstr &MI) const;
};

const TargetTraits &traitsOf(const llvm::Triple &T);
const TargetTraits &traitsOf(const llvm::MachineFunction &MF);

EncodingSet prologueScratch(const llvm::MachineFunction &MF);

/// Whether the tests execute code for \p T; see ExecutedTargets.def.
bool isExecuted(const llvm::Triple &T);

/// Whether a block stands for a set of threads, or later passes need the flow
/// graph reducible.
bool needsStructuredCFG(const llvm::MachineFunction &MF);

TargetTraits aarch64Traits();
TargetTraits armTraits();
TargetTraits mipsTraits();
TargetTraits powerPCTraits();
TargetTraits riscvTraits();
TargetTraits systemZTraits();
TargetTraits x86Traits();
std::unique_ptr<SizeModel>
createX86SizeModel(const llvm::TargetSubtargetInfo &Target);

} // namespace refold

#endif
