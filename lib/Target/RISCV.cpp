// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Target/TargetTraits.h"

namespace refold {

static constexpr llvm::StringLiteral Speculatable[] = {
    "ADDI", "ORI", "XORI", "LUI", "FSGNJ_S", "FSGNJ_D"};

TargetTraits riscvTraits() {
  TargetTraits Traits;
  Traits.PseudosDeclareWrites = true;
  Traits.Speculatable = Speculatable;
  return Traits;
}

} // namespace refold
