// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_POWERPC_HOOKS_H
#define REFOLD_POWERPC_HOOKS_H

namespace llvm {
class TargetMachine;
class TargetSubtargetInfo;
} // namespace llvm

namespace refold::ppc {

/// Whether \p TM is PowerPC, and the options do not leave that to stock.
bool wantsHooks(const llvm::TargetMachine &TM);

/// Makes LLVM's passes call Refold's hooks for a PowerPC subtarget. Cheap to
/// repeat. A failure is a fatal error.
void installHooks(const llvm::TargetSubtargetInfo &STI);

} // namespace refold::ppc

#endif
