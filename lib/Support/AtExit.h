// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_SUPPORT_ATEXIT_H
#define REFOLD_SUPPORT_ATEXIT_H

namespace llvm {
class raw_ostream;
} // namespace llvm

namespace refold {

/// Has \p Print write to standard error once, when the host ends. Use this in
/// place of a static destructor, which lld does not run.
void printAtExit(void (*Print)(llvm::raw_ostream &));

} // namespace refold

#endif
