// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Target/TargetTraits.h"

namespace refold {

static constexpr llvm::StringLiteral Speculatable[] = {
    "MOVZWi", "MOVZXi", "MOVNWi",     "MOVNXi",  "ORRWri",  "ORRXri", "ORRWrs",
    "ORRXrs", "ORRWrr", "ORRXrr",     "ADDWri",  "ADDXri",  "SUBWri", "SUBXri",
    "ADDWrs", "ADDXrs", "SUBWrs",     "SUBXrs",  "ANDWri",  "ANDXri", "EORWri",
    "EORXri", "ADRP",   "FMOVSr",     "FMOVDr",  "FMOVSi",  "FMOVDi", "FMOVS0",
    "FMOVD0", "MOVID",  "MOVIv2d_ns", "ORRv8i8", "ORRv16i8"};
static constexpr llvm::StringLiteral Banks[] = {"GPR64common", "FPR128"};

TargetTraits aarch64Traits() {
  TargetTraits Traits;
  Traits.PseudosDeclareWrites = true;
  Traits.Speculatable = Speculatable;
  Traits.RegisterBanks = Banks;
  Traits.OutlinedArguments = 0xF;
  return Traits;
}

} // namespace refold
