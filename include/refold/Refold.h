// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_REFOLD_REFOLD_H
#define REFOLD_REFOLD_REFOLD_H

namespace refold {

/// Puts Refold in place of stock's passes and hooks for the rest of the
/// process, and registers the -refold-* options.
///
/// For tools that link Refold::Static; loading the plugin does the same. Call
/// it before parsing LLVM's options and before any thread generates code.
/// Further calls do nothing.
void install();

} // namespace refold

#endif
