// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "TwoAddress/RegisterEvents.h"

using namespace llvm;

namespace refold::twoaddr {

void RegisterEvents::catchUp() {
  if (!std::exchange(IsBehind, false))
    return;
  if (Last && Last->getParent() != Present->getParent()) {
    BlockStart = Clock;
    Last = nullptr;
    Overwritten.clear();
  }
  Virtual.resize(C.MRI.getNumVirtRegs());
  auto Next = Last ? std::next(MachineBasicBlock::const_iterator(Last))
                   : Present->getParent()->begin();
  for (; &*Next != Present; ++Next) {
    Last = &*Next;
    if (!Last->isDebugOrPseudoInstr())
      takeIn(*Last);
  }
}

void RegisterEvents::takeIn(const MachineInstr &MI) {
  ++Clock;
  if (MI.isCall()) {
    Called = Clock;
    Overwritten.clear();
  }
  for (const MachineOperand &MO : MI.operands()) {
    if (!MO.isReg())
      continue;
    if (MO.getReg().isVirtual()) {
      Positions &Seen = Virtual[MO.getReg().virtRegIndex()];
      (MO.isDef() ? Seen.Defined : Seen.Read) = Clock;
      if (MO.isKill() || MO.isDead())
        Seen.Ended = Clock;
      if (MO.isKill() && MO.isTied())
        Seen.Overwriter =
            MI.getOperand(MI.findTiedOperandIdx(MO.getOperandNo())).getReg();
    } else if (MO.isDef() && !MO.isDead()) {
      if (Overwritten.size() == Overwritten.capacity())
        Overwritten.erase(Overwritten.begin());
      Overwritten.emplace_back(MO.getReg(), Clock);
    }
  }
}

const RegisterEvents::Positions &RegisterEvents::of(Register Reg) {
  catchUp();
  return Virtual[Reg.virtRegIndex()];
}

RegisterEvents::Time RegisterEvents::now() {
  catchUp();
  return Clock + 1;
}

RegisterEvents::Time RegisterEvents::lastCallAt() {
  catchUp();
  return local(Called);
}

Register RegisterEvents::overwriterOf(Register Reg) {
  Register Result = hasEnded(Reg) ? of(Reg).Overwriter : 0;
  return Result.isVirtual() ? Result : Register();
}

RegisterEvents::Time RegisterEvents::clobberedAt(MCRegister Reg) {
  catchUp();
  for (auto [Written, When] : reverse(Overwritten))
    if (C.TRI.regsOverlap(Written, Reg))
      return When;
  return lastCallAt();
}

} // namespace refold::twoaddr
