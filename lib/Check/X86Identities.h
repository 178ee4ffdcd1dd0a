// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_CHECK_X86IDENTITIES_H
#define REFOLD_CHECK_X86IDENTITIES_H

namespace llvm {
class MachineInstr;
} // namespace llvm

namespace refold::check {

/// Replaces \p MI by x86 instructions that compute the same, where no target
/// hook knows of them. Returns whether an identity applied.
bool applyX86Identity(llvm::MachineInstr &MI);

} // namespace refold::check

#endif
