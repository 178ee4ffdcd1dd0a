// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_CHECK_REPORT_H
#define REFOLD_CHECK_REPORT_H

#include "Check/Check.h"
#include "Check/FunctionSnapshot.h"
#include "Check/VerifyFailure.h"

namespace refold::check {

enum class Verdict { Unchanged, Proved, Undecided, Failed };

/// Counts one check towards -refold-verify-summary.
void tally(Verdict V);

void warnUndecided(const llvm::MachineFunction &MF, llvm::StringRef PassName,
                   const VerifyFailure &Why);

/// Describes \p Why, which refers to instructions of \p Old and \p New.
std::string describe(llvm::MachineFunction &MF, const VerifyFailure &Why,
                     const FunctionSnapshot &Old, const FunctionSnapshot &New);

/// Counts a failure and raises the error, for a check that has no snapshot. \p
/// At may be null.
void failAt(const llvm::MachineFunction &MF, llvm::StringRef PassName,
            llvm::StringRef Problem, const llvm::MachineInstr *At);

/// Writes the reproducer and raises the error. \p MF was \p Before.
void reportFailure(llvm::MachineFunction &MF, Stage At,
                   llvm::StringRef PassName, const FunctionSnapshot &Before,
                   llvm::StringRef Difference);

} // namespace refold::check

#endif
