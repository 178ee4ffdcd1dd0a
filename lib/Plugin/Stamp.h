// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_PLUGIN_STAMP_H
#define REFOLD_PLUGIN_STAMP_H

namespace llvm {
class Module;
class Pass;
} // namespace llvm

namespace refold {

/// Under -refold-stamp, makes \p M's object name Refold's version and options
/// and count the functions that it handles, once however many passes ask.
/// Returns whether \p M changed.
bool stampModule(llvm::Module &M, const llvm::Pass &Asking);

} // namespace refold

#endif
