// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Recolor/ColorMap.h"
#include "Target/TargetTraits.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace llvm;

namespace refold::recolor {

ColorMap::ColorMap(const MachineFunction &MF) {
  const TargetRegisterInfo &TRI = *MF.getSubtarget().getRegisterInfo();
  ArrayRef<StringLiteral> Banks = traitsOf(MF).RegisterBanks;
  assert(Banks.size() * BankSize <= NumColors);
  Overlaps.resize(TRI.getNumRegs());
  for (const TargetRegisterClass *Class : TRI.regclasses()) {
    const auto *Bank = find(Banks, TRI.getRegClassName(Class));
    if (Bank == Banks.end())
      continue;
    for (MCPhysReg Reg : *Class) {
      Color C = (Bank - Banks.begin()) * BankSize +
                TRI.getEncodingValue(Reg) % BankSize;
      // Classes end with reserved registers that have no encoding of their own,
      // such as x86's rip and PowerPC's stand-in for the frame pointer.
      if (Registers[C])
        continue;
      Registers[C] = Reg;
      for (MCRegAliasIterator Alias(Reg, &TRI, /*IncludeSelf=*/true);
           Alias.isValid(); ++Alias)
        Overlaps[MCRegister(*Alias).id()] |= setOf(C);
    }
  }
  for (auto [Reg, Colors] : enumerate(Overlaps))
    if (Colors)
      Colored.push_back(Reg);
}

ColorSet ColorMap::namedIn(const MachineFunction &MF) const {
  ColorSet Named = 0;
  for (MCPhysReg Reg : Colored)
    Named |= MF.getRegInfo().reg_empty(Reg) ? 0 : Overlaps[Reg];
  return Named;
}

} // namespace refold::recolor
