// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Target/TargetTraits.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace refold {

bool TargetTraits::isSpeculatable(const MachineInstr &MI) const {
  return is_contained(
      Speculatable,
      MI.getMF()->getSubtarget().getInstrInfo()->getName(MI.getOpcode()));
}

template <TargetTraits (*Describe)()> static const TargetTraits &once() {
  static const TargetTraits Traits = Describe();
  return Traits;
}

static TargetTraits unknownTraits() { return {}; }

static TargetTraits unknownWithIfConverter() {
  TargetTraits Traits;
  Traits.RunsIfConverter = true;
  return Traits;
}

static TargetTraits unknownWithShortWords() {
  TargetTraits Traits;
  Traits.CreateSizeModel = [](const TargetSubtargetInfo &Target) {
    auto Model = std::make_unique<SizeModel>(Target);
    Model->CopyBytes = 2;
    return Model;
  };
  return Traits;
}

const TargetTraits &traitsOf(const MachineFunction &MF) {
  return traitsOf(MF.getTarget().getTargetTriple());
}

const TargetTraits &traitsOf(const Triple &T) {
  if (T.isX86())
    return once<x86Traits>();
  if (T.isAArch64())
    return once<aarch64Traits>();
  if (T.isARM() || T.isThumb())
    return once<armTraits>();
  if (T.isRISCV())
    return once<riscvTraits>();
  if (T.isPPC())
    return once<powerPCTraits>();
  if (T.isMIPS())
    return once<mipsTraits>();
  if (T.isSystemZ())
    return once<systemZTraits>();
  if (T.getArch() == Triple::hexagon || T.getArch() == Triple::r600)
    return once<unknownWithIfConverter>();
  if (T.getArch() == Triple::avr || T.getArch() == Triple::msp430)
    return once<unknownWithShortWords>();
  return once<unknownTraits>();
}

EncodingSet prologueScratch(const MachineFunction &MF) {
  auto *Find = traitsOf(MF).PrologueScratch;
  return Find ? Find(MF) : 0;
}

bool isExecuted(const Triple &T) {
  static constexpr Triple::ArchType Executed[] = {
#define REFOLD_EXECUTED(Arch) Triple::Arch,
#include "Target/ExecutedTargets.def"
#undef REFOLD_EXECUTED
  };
  // Other object formats bring late passes and unwind formats of their own.
  return T.isOSBinFormatELF() && is_contained(Executed, T.getArch());
}

bool needsStructuredCFG(const MachineFunction &MF) {
  const Triple &T = MF.getTarget().getTargetTriple();
  // These need one, or pay dearly to restore it, without saying so.
  return MF.getTarget().requiresStructuredCFG() || T.isAMDGPU() ||
         T.isNVPTX() || T.isSPIRV() || T.isWasm();
}

} // namespace refold
