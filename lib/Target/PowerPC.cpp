// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Target/TargetTraits.h"

namespace refold {

static constexpr llvm::StringLiteral Speculatable[] = {
    "LI",      "LI8",       "LIS",       "LIS8",  "OR",      "OR8",
    "ADDI",    "ADDI8",     "FMR",       "XXLOR", "XXLORf",  "VOR",
    "XXLXORz", "XXLXORdpz", "XXLXORspz", "CRSET", "CRUNSET", "CROR"};
static constexpr llvm::StringLiteral Banks[] = {"G8RC"};

TargetTraits powerPCTraits() {
  TargetTraits Traits;
  Traits.PseudosDeclareWrites = true;
  Traits.RunsIfConverter = true;
  // Its ties are multiply-adds, whose schedule matters more than a copy.
  Traits.GroupMovesPay = false;
  Traits.Speculatable = Speculatable;
  Traits.RegisterBanks = Banks;
  return Traits;
}

} // namespace refold
