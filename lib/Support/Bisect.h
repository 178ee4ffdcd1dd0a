// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_SUPPORT_BISECT_H
#define REFOLD_SUPPORT_BISECT_H

#include "Support/Rules.h"

namespace llvm {
class DebugLoc;
class Function;
class MachineBasicBlock;
} // namespace llvm

/// Bisection. A step is a function's name and a number: 0 hands the function to
/// Refold, and N is the Nth rewrite in it. Steps are ordered by name and then
/// by number, and -refold-bisect names the last one to take. Unlike a global
/// counter, that order holds across threads and across a build's processes.
namespace refold::bisect {

/// Whether to take step 0 of \p F. May be asked any number of times.
bool admitFunction(const llvm::Function &F);

/// What admitFunction() will answer, without a line in the log.
bool reachesFunction(const llvm::Function &F);

/// Whether to take the next step of the function that holds \p MBB.
bool admitRewrite(Rule R, const llvm::MachineBasicBlock &MBB,
                  const llvm::DebugLoc &Loc);

} // namespace refold::bisect

#endif
