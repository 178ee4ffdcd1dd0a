// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_PLUGIN_NOTRUNWARNINGS_H
#define REFOLD_PLUGIN_NOTRUNWARNINGS_H

namespace llvm {
class PassBuilder;
} // namespace llvm

/// Warnings for the set-ups in which Refold is loaded and yet never runs.
namespace refold {

/// Warns when llc's options choose the new pass manager for code generation.
void watchForNewPassManager();

/// Warns when \p PB's pipeline ends in bitcode for the linker to compile.
void watchForLTO(llvm::PassBuilder &PB);

} // namespace refold

#endif
