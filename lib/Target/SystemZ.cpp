// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Target/TargetTraits.h"

namespace refold {

static constexpr llvm::StringLiteral Speculatable[] = {
    "LHI", "LGHI", "LGFI", "IILF", "LLILL", "LLILH", "LLILF",
    "LR",  "LGR",  "LARL", "LDR",  "LZDR",  "LZER"};

TargetTraits systemZTraits() {
  TargetTraits Traits;
  Traits.PseudosDeclareWrites = true;
  Traits.RunsIfConverter = true;
  Traits.Speculatable = Speculatable;
  return Traits;
}

} // namespace refold
