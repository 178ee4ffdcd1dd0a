// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Target/TargetTraits.h"

namespace refold {

static constexpr llvm::StringLiteral Speculatable[] = {
    "MOVr",   "MOVi",   "MVNi",   "MOVi16",   "tMOVr", "tMOVi8",
    "t2MOVr", "t2MOVi", "t2MVNi", "t2MOVi16", "VMOVS", "VMOVD"};

TargetTraits armTraits() {
  TargetTraits Traits;
  Traits.PseudosDeclareWrites = true;
  Traits.RunsIfConverter = true;
  Traits.Speculatable = Speculatable;
  return Traits;
}

} // namespace refold
