// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "TwoAddress/History.h"

using namespace llvm;

namespace refold::twoaddr {

void History::advanceTo(const MachineInstr &MI) {
  if (MI.getParent() != Block) {
    Block = MI.getParent();
    BlockStart = Clock;
    Last = nullptr;
    Overwritten.clear();
  }
  Virtual.resize(C.MRI.getNumVirtRegs());
  auto Next = Last ? std::next(MachineBasicBlock::const_iterator(Last))
                   : Block->begin();
  for (; &*Next != &MI; ++Next) {
    Last = &*Next;
    if (!Last->isDebugOrPseudoInstr())
      takeIn(*Last);
  }
}

void History::takeIn(const MachineInstr &MI) {
  ++Clock;
  if (MI.isCall()) {
    Called = Clock;
    Overwritten.clear();
  }
  for (const MachineOperand &MO : MI.operands()) {
    if (!MO.isReg())
      continue;
    if (MO.getReg().isVirtual()) {
      Events &Seen = Virtual[MO.getReg().virtRegIndex()];
      (MO.isDef() ? Seen.Defined : Seen.Read) = Clock;
      if (MO.isKill() || MO.isDead())
        Seen.Ended = Clock;
    } else if (MO.isDef() && !MO.isDead()) {
      if (Overwritten.size() == Overwritten.capacity())
        Overwritten.erase(Overwritten.begin());
      Overwritten.emplace_back(MO.getReg(), Clock);
    }
  }
}

History::Time History::clobberedAt(MCRegister Reg) const {
  for (auto [Written, When] : reverse(Overwritten))
    if (C.TRI.regsOverlap(Written, Reg))
      return When;
  return lastCallAt();
}

} // namespace refold::twoaddr
