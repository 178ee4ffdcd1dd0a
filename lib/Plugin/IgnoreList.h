// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_PLUGIN_IGNORELIST_H
#define REFOLD_PLUGIN_IGNORELIST_H

#include "llvm/ADT/StringRef.h"

/// What the files of -refold-ignorelist name, in the sanitizers' format. A file
/// that cannot be read is a set-up error.
namespace refold {

bool isFileIgnored(llvm::StringRef Path);
bool isFunctionIgnored(llvm::StringRef Symbol);

} // namespace refold

#endif
