// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "TwoAddress/ValueFlow.h"
#include "llvm/CodeGen/MachineLoopInfo.h"

using namespace llvm;

namespace refold::twoaddr {

static constexpr unsigned MaxCopiesFollowed = 8;
static constexpr unsigned MaxReadsExamined = 32;

/// The input that \p MI only passes on, if it is a kind of copy.
static const MachineOperand *copiedInput(const MachineInstr &MI) {
  if (MI.isCopy())
    return &MI.getOperand(1);
  if (MI.isSubregToReg() || (MI.isInsertSubreg() && MI.getOperand(1).isUndef()))
    return &MI.getOperand(MI.getNumExplicitOperands() - 2);
  return nullptr;
}

/// Whether the two sides of a copy can ever share a register.
static bool canCoalesce(const Context &C, const MachineInstr &Copy) {
  const MachineOperand &To = Copy.getOperand(0), &From = Copy.getOperand(1);
  if (!Copy.isCopy() || From.getSubReg() || To.getSubReg())
    return true;
  if (!To.getReg().isVirtual() || !From.getReg().isVirtual())
    return true;
  return C.TRI.getCommonSubClass(C.MRI.getRegClassOrNull(To.getReg()),
                                 C.MRI.getRegClassOrNull(From.getReg()));
}

Register ValueFlow::copySource(Register Reg) const {
  const MachineOperand *Def = C.MRI.getOneDef(Reg);
  const MachineOperand *Input = Def ? copiedInput(*Def->getParent()) : nullptr;
  return Input && canCoalesce(C, *Def->getParent()) ? Input->getReg()
                                                    : Register();
}

bool ValueFlow::mayEndIn(Register Reg, const MachineBasicBlock &MBB) const {
  unsigned Examined = 0;
  for (const MachineOperand &Read : C.MRI.use_nodbg_operands(Reg)) {
    if (Read.isKill() && Read.getParent()->getParent() == &MBB)
      return true;
    if (++Examined == MaxReadsExamined)
      return !C.Live.livesThrough(Reg, MBB);
  }
  return false;
}

bool ValueFlow::isLiveAfter(Register Reg, const MachineInstr &MI) const {
  const MachineOperand *Def = C.MRI.getOneDef(Reg);
  if (!Def || Past.hasEnded(Reg) || kills(MI, Reg))
    return false;
  const MachineBasicBlock &MBB = *MI.getParent();
  if (Def->getParent()->getParent() == &MBB)
    return Past.definedAt(Reg);
  return C.Live.livesThrough(Reg, MBB) || mayEndIn(Reg, MBB);
}

Register ValueFlow::survivor(Register Reg, const MachineInstr &MI) const {
  if (!kills(MI, Reg))
    return Reg;
  for (unsigned Step = 0; Step != MaxCopiesFollowed; ++Step) {
    unsigned Examined = 0;
    for (const MachineInstr &Reader : C.MRI.use_nodbg_instructions(Reg)) {
      if (++Examined == MaxReadsExamined)
        break;
      if (!copiedInput(Reader))
        continue;
      Register Copy = Reader.getOperand(0).getReg();
      if (Copy.isVirtual() && canCoalesce(C, Reader) && isLiveAfter(Copy, MI))
        return Copy;
    }
    Reg = copySource(Reg);
    if (!Reg.isVirtual())
      break;
    if (isLiveAfter(Reg, MI))
      return Reg;
  }
  return Register();
}

Origin ValueFlow::origin(Register Reg) const {
  for (unsigned Step = 0; Step != MaxCopiesFollowed; ++Step) {
    Register Source = copySource(Reg);
    if (!Source)
      break;
    if (Source.isPhysical() || !C.MRI.hasOneDef(Source))
      return {Source, Reg};
    Reg = Source;
  }
  auto Known = OriginOfResult.find(Reg);
  return Known == OriginOfResult.end() ? Origin{Register(), Reg}
                                       : Known->second;
}

void ValueFlow::extendChain(const Tie &T) {
  Origin From = origin(T.use().getReg());
  OriginOfResult[T.def().getReg()] = From;
}

/// The register that can take over from the one that \p Read names.
Register ValueFlow::successor(const MachineOperand &Read) const {
  const MachineInstr &MI = *Read.getParent();
  if (copiedInput(MI) == &Read)
    return canCoalesce(C, MI) ? MI.getOperand(0).getReg() : Register();
  if (!Read.isKill())
    return Register();
  unsigned ReadIdx = Read.getOperandNo(), TiedIdx;
  if (Read.isTied())
    return MI.getOperand(MI.findTiedOperandIdx(ReadIdx)).getReg();
  if (MI.isCommutable() && MI.isRegTiedToUseOperand(0, &TiedIdx) &&
      C.TII.findCommutedOpIndices(MI, TiedIdx, ReadIdx))
    return MI.getOperand(0).getReg();
  return Register();
}

unsigned ValueFlow::weight(const MachineBasicBlock &MBB) const {
  return 1 + (Loops ? Loops->getLoopDepth(&MBB) : 0);
}

Goals ValueFlow::goals(const Tie &T) const {
  const MachineBasicBlock *Home = T.MI->getParent();
  Goal Start{T.def().getReg(), weight(*Home), 0, true};
  if (Start.Anchor.isPhysical())
    return {Start};
  Goals Found;
  SmallVector<Goal, 16> Reached{Start};
  unsigned Examined = 0;
  for (unsigned Next = 0; Next != Reached.size(); ++Next) {
    Goal From = Reached[Next];
    for (const MachineOperand &Read : C.MRI.use_nodbg_operands(From.Anchor)) {
      if (++Examined == MaxReadsExamined)
        return Found;
      const MachineInstr &Reader = *Read.getParent();
      Register To = &Reader == T.MI ? Register() : successor(Read);
      if (!To || any_of(Reached, [&](Goal &G) { return G.Anchor == To; }))
        continue;
      const MachineBasicBlock *MBB = Reader.getParent();
      Goal Step{To, std::min(From.Weight, weight(*MBB)),
                From.Copies + Reader.isCopy(), From.InBlock && MBB == Home};
      if (To.isPhysical() || !C.MRI.hasOneDef(To))
        Found.push_back(Step);
      if (To.isVirtual())
        Reached.push_back(Step);
    }
  }
  return Found;
}

} // namespace refold::twoaddr
