// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_CHECK_POWERPC_BITSTATE_H
#define REFOLD_CHECK_POWERPC_BITSTATE_H

#include "Check/PowerPC/Witness.h"

namespace refold::check::ppc {

/// Least significant first. Each is a constant or names a bit of the initial
/// state, perhaps marked as having gone through SPE's change of precision.
using Bits = llvm::SmallVector<uint16_t, 128>;
enum : uint16_t { Zero, Unknown, Converted = 1 << 15 };

/// A cell is one of the hardware's registers, or one condition bit. A register
/// of LLVM's is the first Width bits of Count cells; of none if it is unknown.
struct Place {
  unsigned First = 0, Count = 0, Width = 0;
  /// An accumulator's cells can be read only in the state they were written in.
  bool Primed = false;

  bool holds(unsigned Cell) const { return Cell - First < Count; }
  bool isGPR() const { return First < 32; }
};

/// Runs the instructions that only move bits about, on symbolic bits.
class BitState {
public:
  explicit BitState(const Witness &W) : W(W) {}

  Place placeOf(llvm::MCRegister Reg) const;
  Bits read(Place From) const;
  /// Cuts or zero-extends \p Value. The rest of each cell becomes Unknown.
  void write(Place To, Bits Value);
  Finding run(const llvm::MachineInstr &MI);
  /// The doubleword that a rotate or mask computes; empty for anything else.
  Bits rotated(const llvm::MachineInstr &MI);

  using Cell = std::pair<std::array<uint16_t, 128>, bool /*Primed*/>;
  Cell cell(unsigned Index) const;
  llvm::SmallDenseMap<unsigned, Cell, 4> Written;

private:
  Place placeOf(const llvm::MachineOperand &MO);

  const Witness &W;
  llvm::SmallVector<std::tuple<llvm::Register, unsigned, bool>, 4> Virtuals;
};

} // namespace refold::check::ppc

#endif
