// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Recolor/ColorMap.h"
#include "Target/TargetTraits.h"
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
      // x86 lists its program counter, with rax's encoding.
      if (Reg == TRI.getProgramCounter())
        continue;
      assert(!Registers[C] && "two registers of a bank share an encoding");
      Registers[C] = Reg;
      All |= setOf(C);
      for (MCRegAliasIterator Alias(Reg, &TRI, /*IncludeSelf=*/true);
           Alias.isValid(); ++Alias)
        Overlaps[MCRegister(*Alias).id()] |= setOf(C);
    }
  }
}

} // namespace refold::recolor
