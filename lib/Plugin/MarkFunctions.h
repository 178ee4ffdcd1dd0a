// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_PLUGIN_MARKFUNCTIONS_H
#define REFOLD_PLUGIN_MARKFUNCTIONS_H

namespace llvm {
class Module;
class PassBuilder;
} // namespace llvm

/// Turns what the user chose for each function into attributes of the IR.
namespace refold {

/// Applies annotations, ignore lists and -refold-keep-call-sites. May be called
/// any number of times. Returns whether \p M changed.
bool markFunctions(llvm::Module &M);

/// Has \p PB's pipeline start with that, and with writing the options into each
/// function, so that under LTO they reach the linker.
void markFunctionsEarly(llvm::PassBuilder &PB);

} // namespace refold

#endif
