// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The PowerPC rules that no hook can carry. Each returns whether it changed
// anything, and keeps the control flow.

#ifndef REFOLD_POWERPC_REWRITES_H
#define REFOLD_POWERPC_REWRITES_H

#include "Support/RuleGate.h"

namespace refold::ppc {

/// In SSA form.
bool regroupSums(llvm::MachineFunction &MF, RuleGate &Gate,
                 llvm::AAResults &AA);

/// Just before two-address lowering. Reads kill flags, and keeps them and every
/// liveness analysis valid.
bool chooseFMAForms(llvm::MachineFunction &MF, RuleGate &Gate);

/// After copies are expanded.
bool joinFieldRotates(llvm::MachineFunction &MF, RuleGate &Gate);

} // namespace refold::ppc

#endif
