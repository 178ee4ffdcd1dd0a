// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// -refold-trace: what each rule considered, and why it declined. LLVM_DEBUG
// would not do, since release builds of LLVM cannot turn it on.

#ifndef REFOLD_SUPPORT_TRACE_H
#define REFOLD_SUPPORT_TRACE_H

#include "Support/Rules.h"

namespace llvm {
class MachineBasicBlock;
class MachineInstr;
} // namespace llvm

namespace refold {

namespace trace {
/// Begins an attempt of \p R, to which this thread's later notes belong. \p MI
/// may be null.
void begin(Rule R, const llvm::MachineBasicBlock &MBB,
           const llvm::MachineInstr *MI);
void end();
void declined(llvm::StringRef Why);
void applied(Rule R);
} // namespace trace

// Every condition that keeps a rule right goes through one of these two, which
// return their first argument. utils/mutate finds the conditions by them.

/// \p Why says what would go wrong.
inline bool declineIf(bool Illegal, const char *Why) {
  if (Illegal)
    trace::declined(Why);
  return Illegal;
}

/// \p Otherwise says what would go wrong.
inline bool require(bool Legal, const char *Otherwise) {
  return !declineIf(!Legal, Otherwise);
}

} // namespace refold

#endif
