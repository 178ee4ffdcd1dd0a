// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Keeps debug instructions true when the code around them is shared or goes.

#ifndef REFOLD_MACHINE_DEBUGVALUES_H
#define REFOLD_MACHINE_DEBUGVALUES_H

#include "llvm/CodeGen/MachineBasicBlock.h"

namespace refold {

using InstrRange = llvm::iterator_range<llvm::MachineBasicBlock::iterator>;

/// Whether \p MI may be present with -g and absent without it.
inline bool dependsOnDebugInfo(const llvm::MachineInstr &MI) {
  return MI.isDebugInstr() || MI.isCFIInstruction();
}

/// The operands by which \p MI tells a debugger where a value is.
llvm::MutableArrayRef<llvm::MachineOperand>
locationOperands(llvm::MachineInstr &MI);
/// Makes such an instruction say "unavailable".
void setLocationUndef(llvm::MachineInstr &Debug);
/// The same, if \p MI writes a register that \p Debug names.
void invalidateLocationWrittenBy(llvm::MachineInstr &Debug,
                                 const llvm::MachineInstr &MI,
                                 const llvm::TargetRegisterInfo &TRI);

/// Thumb's IT blocks take debug instructions in, and would compare as unlike.
void moveDebugInstrsOutOfBundles(llvm::MachineBasicBlock &MBB);

/// \p Copies hold the same code, and the first, in \p Kept, is to stand for
/// all. It keeps a variable's assignment where every copy makes the same one,
/// and says "unavailable" where only some do. It takes the others' labels and
/// DBG_PHIs.
void mergeDebugInstrs(llvm::MachineBasicBlock &Kept,
                      llvm::ArrayRef<InstrRange> Copies);

/// Passes on the debug instructions of \p Empty, which \p Predecessors are
/// about to bypass on their way to \p To.
void salvageDebugInstrs(llvm::MachineBasicBlock &Empty,
                        llvm::ArrayRef<llvm::MachineBasicBlock *> Predecessors,
                        llvm::MachineBasicBlock &To);

} // namespace refold

#endif
