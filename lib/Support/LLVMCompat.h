// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_SUPPORT_LLVMCOMPAT_H
#define REFOLD_SUPPORT_LLVMCOMPAT_H

#include "llvm/Config/llvm-config.h"
#if LLVM_VERSION_MAJOR >= 21
#include "llvm/Target/RegisterTargetPassConfigCallback.h"
#endif

/// Everything that differs between the supported LLVM versions.
namespace refold::compat {

/// Has \p Callback called as each code generation pipeline is begun. Before
/// LLVM 21 there is no such call.
template <typename Fn> void onNewPipeline([[maybe_unused]] Fn Callback) {
#if LLVM_VERSION_MAJOR >= 21
  static const llvm::RegisterTargetPassConfigCallback Registered(Callback);
#endif
}

} // namespace refold::compat

#endif
