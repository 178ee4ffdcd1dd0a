// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Machine/InstrSize.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace refold {

static constexpr unsigned CommonInstrBytes = 4;

InstrSize::InstrSize(const MachineFunction &MF, X86Size::Forms &KnownForms)
    : TII(*MF.getSubtarget().getInstrInfo()),
      Estimate(TII, *MF.getSubtarget().getRegisterInfo(), KnownForms),
      IsX86(MF.getTarget().getTargetTriple().isX86()),
      IsThumb(MF.getTarget().getTargetTriple().isThumb()) {}

unsigned InstrSize::of(const MachineInstr &MI) const {
  if (MI.isMetaInstruction())
    return 0;
  if (IsX86)
    return Estimate.of(MI);
  unsigned Bytes = TII.getInstSizeInBytes(MI);
  // A pseudo-instruction has no size yet, and some targets never give one.
  return Bytes == 0 || Bytes == ~0U ? CommonInstrBytes : Bytes;
}

unsigned InstrSize::ofJump(unsigned Distance) const {
  if (IsX86)
    return Distance <= ShortJumpReach ? 2 : 5;
  return IsThumb ? 2 : CommonInstrBytes;
}

unsigned InstrSize::ofConditionalJump(unsigned Distance) const {
  return ofJump(Distance) + (IsX86 && Distance > ShortJumpReach);
}

} // namespace refold
