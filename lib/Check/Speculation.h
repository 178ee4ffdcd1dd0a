// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_CHECK_SPECULATION_H
#define REFOLD_CHECK_SPECULATION_H

#include "Check/Product.h"

namespace refold::check {

/// A load can fault even if nobody uses its value, so on no path may the new
/// code make more loads of a shape than the old code does.
Finding checkLoadsAreNotSpeculated(const Product &Paths);

} // namespace refold::check

#endif
