// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_SUPPORT_LLVMCOMPAT_H
#define REFOLD_SUPPORT_LLVMCOMPAT_H

#include "llvm/Config/llvm-config.h"

/// Everything that differs between the supported LLVM versions.
namespace refold::compat {} // namespace refold::compat

#endif
