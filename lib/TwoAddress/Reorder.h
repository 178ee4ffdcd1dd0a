// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Reorders a few instructions so that a tied source dies at its tie.
//
//   %d = SUB %s, %x        sink      STORE %s
//   STORE killed %s         =>       %d = SUB killed %s, %x
//
//   %d = SUB %s, %x        raise     %y = EXT %s
//   STORE %d                =>       %d = SUB killed %s, %x
//   %y = EXT killed %s               STORE %d

#ifndef REFOLD_TWOADDRESS_REORDER_H
#define REFOLD_TWOADDRESS_REORDER_H

#include "TwoAddress/RegisterEvents.h"
#include <optional>

namespace refold::twoaddr {

using InstrList = llvm::SmallVector<llvm::MachineInstr *, 16>;

/// A region of a block, split in two: afterwards all of Up precedes all of
/// Down, and each keeps its order.
struct Reordering {
  InstrList Region, Up, Down;
  /// Which of the two is moved; the other stays among its debug instructions.
  bool Sinks;
  /// Whether it goes beyond moving one cheap instruction a short way.
  bool Bold;
};

/// The real instructions from \p MI to the last read of \p Reg, or nothing if
/// that is far off, beyond a call, or no better a place for \p Reg to die.
InstrList regionToLastUse(const Context &C, llvm::MachineInstr &MI,
                          llvm::Register Reg);

/// Moves the first of \p Region, and what depends on it, below the last.
std::optional<Reordering> planSink(const Context &C, const InstrList &Region,
                                   llvm::Register Reg);
/// Moves the reads of \p Reg, and what they depend on, above the first.
std::optional<Reordering> planRaise(const Context &C, RegisterEvents &Events,
                                    const InstrList &Region,
                                    llvm::Register Reg);

void apply(Context &C, const Reordering &Plan);

} // namespace refold::twoaddr

#endif
