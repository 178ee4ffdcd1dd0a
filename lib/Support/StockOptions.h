// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_SUPPORT_STOCKOPTIONS_H
#define REFOLD_SUPPORT_STOCKOPTIONS_H

#include "llvm/Support/CommandLine.h"

namespace refold {

/// An option that libLLVM registered, or null if this LLVM has none by that
/// name. \p T must be the type it was declared with. The look-up hashes the
/// name, so keep the result in a static.
template <typename T>
const llvm::cl::opt<T> *stockOption(llvm::StringRef Name) {
  return static_cast<const llvm::cl::opt<T> *>(
      llvm::cl::getRegisteredOptions().lookup(Name));
}

} // namespace refold

#endif
