// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_CHECK_SPECULATION_H
#define REFOLD_CHECK_SPECULATION_H

#include "Check/Product.h"

namespace refold::check {

/// A load can fault, and floating point trap, even if nobody uses the value. So
/// on no path may the new code do more of one shape than the old code does.
Finding checkNothingIsSpeculated(const Product &Paths);

} // namespace refold::check

#endif
