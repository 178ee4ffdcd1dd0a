// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_CHECK_SCRATCHFUNCTION_H
#define REFOLD_CHECK_SCRATCHFUNCTION_H

#include "Check/FunctionSnapshot.h"
#include <memory>

namespace refold::check {

/// A throw-away twin of a function, with the same registers and frame. Target
/// hooks and printers need real instructions; making them here keeps the
/// checker from leaving any trace in the function that it checks.
class ScratchFunction {
public:
  explicit ScratchFunction(llvm::MachineFunction &Original);
  ~ScratchFunction();

  llvm::MachineFunction &function();
  llvm::MachineBasicBlock &addBlock(const llvm::BasicBlock *Source = nullptr);
  llvm::MachineInstr &append(llvm::MachineBasicBlock &MBB, const Instr &I);

  /// Fills the function with \p Code. The result parallels Code.Instrs.
  std::vector<llvm::MachineInstr *> rebuild(const FunctionSnapshot &Code);

private:
  llvm::MachineFunction &Original;
  /// Made on first use, which most functions never reach.
  std::unique_ptr<llvm::MachineFunction> Copy;
  llvm::DenseMap<BlockId, llvm::MachineBasicBlock *> Rebuilt;
};

} // namespace refold::check

#endif
