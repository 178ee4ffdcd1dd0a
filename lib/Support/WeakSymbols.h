// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The loader binds data and the addresses of functions before Entry.cpp can ask
// the host's version. These are the ones that some LLVM lacks. As weak symbols
// they let the plugin load far enough to name the mismatch. A symbol is weak
// only if every object says so, which Precompiled.h sees to.
//
// When test/Plugin/another-llvm.test reports an undefined symbol, add it here.

#ifndef REFOLD_SUPPORT_WEAKSYMBOLS_H
#define REFOLD_SUPPORT_WEAKSYMBOLS_H

asm(".weak _ZN4llvm11APFloatBase18semPPCDoubleDoubleE\n"
    ".weak _ZN4llvm22SlotIndexesWrapperPass2IDE\n"
    ".weak _ZN4llvm23VirtRegMapWrapperLegacy2IDE\n"
    ".weak _ZN4llvm26LiveRegMatrixWrapperLegacy2IDE\n"
    ".weak _ZN4llvm10VirtRegMap2IDE\n"
    ".weak _ZN4llvm13LiveRegMatrix2IDE\n"
    ".weak _ZN4llvm24LiveIntervalsWrapperPass2IDE\n"
    ".weak _ZN4llvm24LiveVariablesWrapperPass2IDE\n"
    ".weak _ZN4llvm26MachineLoopInfoWrapperPass2IDE\n"
    ".weak _ZN4llvm32RegisterTargetPassConfigCallbackD1Ev\n"
    ".weak _ZN4llvm36MachineBlockFrequencyInfoWrapperPass2IDE\n"
    ".weak _ZN4llvm39MachineBranchProbabilityInfoWrapperPass2IDE\n"
    ".weak _ZN4llvm4Pass26getAdjustedAnalysisPointerEPKv\n");

#endif
