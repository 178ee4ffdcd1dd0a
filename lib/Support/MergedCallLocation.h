// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// LLVM gives line 0 to an instruction that stands for several lines. gdb skips
// such rows of the line table, so a backtrace would name whichever line lies
// before the call. A shared call gets line 1 of the file `<merged>` instead.

#ifndef REFOLD_SUPPORT_MERGEDCALLLOCATION_H
#define REFOLD_SUPPORT_MERGEDCALLLOCATION_H

namespace llvm {
class DILocation;
class DISubprogram;
} // namespace llvm

namespace refold {

/// The location of one instruction in place of those at \p A and \p B, which
/// may be null.
llvm::DILocation *mergeLocations(llvm::DILocation *A, llvm::DILocation *B);

/// The location of one call in place of those at \p A and \p B, in the function
/// \p Within. Any of the three may be null.
llvm::DILocation *mergeCallLocations(llvm::DILocation *A, llvm::DILocation *B,
                                     llvm::DISubprogram *Within);

/// Whether \p Loc, which may be null, names a line of the user's.
bool isSourceLine(const llvm::DILocation *Loc);

} // namespace refold

#endif
