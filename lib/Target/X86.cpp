// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Target/TargetTraits.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/IR/Function.h"
#include "llvm/Target/TargetMachine.h"

namespace refold {

static constexpr llvm::StringLiteral Speculatable[] = {
    "MOV8ri",    "MOV16ri",  "MOV32ri",   "MOV64ri",   "MOV64ri32", "MOV8rr",
    "MOV16rr",   "MOV32rr",  "MOV64rr",   "XOR32rr",   "OR32ri",    "OR64ri32",
    "LEA32r",    "LEA64r",   "LEA64_32r", "MOVAPSrr",  "MOVAPDrr",  "MOVDQArr",
    "XORPSrr",   "XORPDrr",  "PXORrr",    "PCMPEQDrr", "VMOVAPSrr", "VMOVAPDrr",
    "VMOVDQArr", "VXORPSrr", "VXORPDrr",  "VPXORrr",   "VPCMPEQDrr"};
static constexpr llvm::StringLiteral Banks[] = {"GR64_NOREX2", "VR128"};

TargetTraits x86Traits() {
  TargetTraits Traits;
  Traits.PseudosDeclareWrites = true;
  Traits.Speculatable = Speculatable;
  Traits.RegisterBanks = Banks;
  Traits.CreateSizeModel = createX86SizeModel;
  // The loop that probes the stack takes r11, or eax in 32-bit code.
  Traits.PrologueScratch = [](const llvm::MachineFunction &MF) -> EncodingSet {
    if (!MF.getFunction().hasFnAttribute("probe-stack"))
      return 0;
    return MF.getTarget().getTargetTriple().isArch64Bit() ? 1 << 11 : 1;
  };
  return Traits;
}

} // namespace refold
