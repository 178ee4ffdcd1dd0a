// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Apart from LLVMCompat.h so that only the pass that needs it includes this.

#ifndef REFOLD_SUPPORT_LLVMCOMPATREGALLOC_H
#define REFOLD_SUPPORT_LLVMCOMPATREGALLOC_H

#include "llvm/CodeGen/LiveRegMatrix.h"
#include "llvm/CodeGen/VirtRegMap.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/LegacyPassManagers.h"

namespace refold::compat {

#if LLVM_VERSION_MAJOR >= 20
using VirtRegMapPass = llvm::VirtRegMapWrapperLegacy;
using LiveRegMatrixPass = llvm::LiveRegMatrixWrapperLegacy;
#else
using VirtRegMapPass = llvm::VirtRegMap;
using LiveRegMatrixPass = llvm::LiveRegMatrix;
#endif

inline void requireAllocation(llvm::AnalysisUsage &AU) {
  AU.addRequired<VirtRegMapPass>();
  AU.addRequired<LiveRegMatrixPass>();
}

/// False after an allocator that keeps no matrix, such as PBQP.
inline bool hasAllocation(llvm::PMTopLevelManager &Manager) {
  return Manager.findAnalysisPass(&LiveRegMatrixPass::ID);
}

inline std::pair<llvm::VirtRegMap &, llvm::LiveRegMatrix &>
allocationOf(const llvm::Pass &User) {
#if LLVM_VERSION_MAJOR >= 20
  return {User.getAnalysis<VirtRegMapPass>().getVRM(),
          User.getAnalysis<LiveRegMatrixPass>().getLRM()};
#else
  return {User.getAnalysis<VirtRegMapPass>(),
          User.getAnalysis<LiveRegMatrixPass>()};
#endif
}

} // namespace refold::compat

#endif
