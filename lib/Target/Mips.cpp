// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Target/TargetTraits.h"

namespace refold {

static constexpr llvm::StringLiteral Speculatable[] = {
    "ADDiu", "DADDiu", "OR", "OR64", "LUi", "LUi64"};

TargetTraits mipsTraits() {
  TargetTraits Traits;
  Traits.PseudosDeclareWrites = true;
  Traits.Speculatable = Speculatable;
  return Traits;
}

} // namespace refold
