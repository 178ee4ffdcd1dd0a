// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_POWERPC_NAMES_H
#define REFOLD_POWERPC_NAMES_H

#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include <array>
#include <vector>

namespace refold::ppc {

/// The opcodes that Refold knows. Other stands for all the rest.
enum class Op : uint8_t {
#define OPCODE(Name) Name,
#define RECENT_OPCODE(Name, FormerName) Name,
#include "PowerPC/Names.def"
  Other
};

enum class Class : uint8_t {
#define CLASS(Name) Name,
#include "PowerPC/Names.def"
};

enum class Feature : uint8_t {
#define FEATURE(Id, Name) Id,
#include "PowerPC/Names.def"
};

/// LLVM installs no PowerPC header, so its numbers are found by name. They are
/// the same for every PowerPC subtarget, and never change once found.
class Names {
public:
  /// Looks everything up, on the first call. \p STI must be PowerPC's.
  static const Names &resolve(const llvm::TargetSubtargetInfo &STI);

  /// A required name that this LLVM lacks. Unless empty, use nothing else.
  llvm::StringRef missing() const { return Missing; }

  bool has(Op O) const { return opcode(O) != 0; }
  unsigned opcode(Op O) const { return Opcodes[static_cast<unsigned>(O)]; }
  Op op(const llvm::MachineInstr &MI) const { return Ops[MI.getOpcode()]; }

  const llvm::TargetRegisterClass &regClass(Class C) const {
    return *Classes[static_cast<unsigned>(C)];
  }

  bool has(const llvm::TargetSubtargetInfo &STI, Feature F) const {
    return STI.hasFeature(Features[static_cast<unsigned>(F)]);
  }
  static llvm::StringRef spelling(Feature F);

  llvm::MCRegister roundingMode() const { return RoundingMode; }
  unsigned scalarPressureSet() const { return ScalarPressureSet; }

private:
  explicit Names(const llvm::TargetSubtargetInfo &STI);
  void findOpcodes(const llvm::TargetInstrInfo &TII);

  std::array<unsigned, static_cast<unsigned>(Op::Other) + 1> Opcodes = {};
  std::vector<Op> Ops;
  std::vector<const llvm::TargetRegisterClass *> Classes;
  std::vector<unsigned> Features;
  llvm::MCRegister RoundingMode;
  unsigned ScalarPressureSet = 0;
  llvm::StringRef Missing;
};

/// What Names::resolve() found. Installing the hooks calls that.
const Names &names();

} // namespace refold::ppc

#endif
