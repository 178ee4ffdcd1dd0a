// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_SUPPORT_LLVMCOMPATPLUGIN_H
#define REFOLD_SUPPORT_LLVMCOMPATPLUGIN_H

// Apart from LLVMCompat.h so that only the entry point includes this.
#include "llvm/Config/llvm-config.h"

#if LLVM_VERSION_MAJOR >= 22
#include "llvm/Plugins/PassPlugin.h"
#else
#include "llvm/Passes/PassPlugin.h"
#endif

#endif
