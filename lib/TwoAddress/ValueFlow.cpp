// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "TwoAddress/ValueFlow.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineLoopInfo.h"

using namespace llvm;

namespace refold::twoaddr {

static constexpr unsigned MaxCopiesFollowed = 8;
static constexpr unsigned MaxChainFollowed = 16;
static constexpr unsigned MaxReadsExamined = 32;
static constexpr unsigned MaxInstrsExamined = 48;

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
  if (!Def || Events.hasEnded(Reg) || kills(MI, Reg))
    return false;
  const MachineBasicBlock &MBB = *MI.getParent();
  if (Def->getParent()->getParent() == &MBB)
    return Events.definedAt(Reg);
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
    if (!Reg.isVirtual() || !C.MRI.hasOneDef(Reg))
      break;
    if (isLiveAfter(Reg, MI))
      return Reg;
  }
  return Register();
}

Register ValueFlow::phiFedBy(Register Reg) const {
  unsigned Examined = 0;
  for (const MachineInstr &Reader : C.MRI.use_nodbg_instructions(Reg)) {
    if (++Examined == MaxReadsExamined)
      break;
    if (!Reader.isCopy())
      continue;
    Register To = Reader.getOperand(0).getReg();
    if (To.isVirtual() && !C.MRI.hasOneDef(To))
      return To;
  }
  return Register();
}

/// The source that dies at the tie which defines \p Reg, if there is one.
Register ValueFlow::overwritten(Register Reg) const {
  const MachineOperand *Def = C.MRI.getOneDef(Reg);
  if (!Def || !Def->isTied())
    return Register();
  const MachineInstr &MI = *Def->getParent();
  Register Source =
      MI.getOperand(MI.findTiedOperandIdx(Def->getOperandNo())).getReg();
  return kills(MI, Source) ? Source : Register();
}

Origin ValueFlow::origin(Register Reg) const {
  Origin Found{Register(), Reg, Register()};
  for (unsigned Step = 0; Step != MaxChainFollowed; ++Step) {
    Register Source = copySource(Found.Head);
    if (!Found.Feeds && C.MRI.hasOneDef(Found.Head))
      Found.Feeds = phiFedBy(Found.Head);
    if (!Source)
      Source = overwritten(Found.Head);
    if (!Source)
      break;
    if (Source.isPhysical() || !C.MRI.hasOneDef(Source)) {
      Found.Anchor = Source;
      break;
    }
    Found.Head = Source;
  }
  return Found;
}

/// Whether a call may run between \p Def and \p Read, which it dominates. A
/// value that comes from far off has probably met one, if there are any.
static bool callBetween(const MachineInstr &Def, const MachineInstr &Read) {
  bool Guess = Read.getMF()->getFrameInfo().hasCalls();
  unsigned Examined = 0;
  SmallSetVector<const MachineBasicBlock *, 8> Earlier;
  Earlier.insert(Read.getParent());
  for (unsigned Next = 0; Next != Earlier.size(); ++Next) {
    const MachineBasicBlock *MBB = Earlier[Next];
    auto Passed =
        Next == 0 ? std::next(Read.getReverseIterator()) : MBB->instr_rbegin();
    for (; Passed != MBB->instr_rend() && &*Passed != &Def; ++Passed)
      if (!Passed->isDebugOrPseudoInstr() &&
          (Passed->isCall() || ++Examined > MaxInstrsExamined))
        return Passed->isCall() || Guess;
    if (MBB == Def.getParent())
      continue;
    Examined += MBB->pred_size();
    if (Examined > MaxInstrsExamined)
      return Guess;
    Earlier.insert(MBB->pred_begin(), MBB->pred_end());
  }
  return false;
}

bool ValueFlow::spansCall(Register Reg, const MachineInstr &MI) const {
  const MachineOperand *Def = C.MRI.getOneDef(Reg);
  if (!Def)
    return false;
  if (Def->getParent()->getParent() == MI.getParent())
    return Events.lastCallAt() > Events.definedAt(Reg);
  return Events.lastCallAt() || callBetween(*Def->getParent(), MI);
}

bool ValueFlow::outlivesCall(const Tie &T) const {
  if (!T.def().getReg().isVirtual())
    return false;
  unsigned Examined = 0;
  for (const MachineOperand &Read :
       C.MRI.use_nodbg_operands(T.def().getReg())) {
    if (++Examined == MaxReadsExamined)
      break;
    if (Read.isKill() && callBetween(*T.MI, *Read.getParent()))
      return true;
  }
  return false;
}

RegisterEvents::Time ValueFlow::busyUntil(Register Anchor) const {
  if (Anchor.isPhysical())
    return Events.clobberedAt(Anchor);
  RegisterEvents::Time Until = 0;
  Register Value = valueOfPhi(Anchor);
  for (unsigned Step = 0; Value && Step != MaxChainFollowed; ++Step) {
    Until = std::max(Until, Events.lastReadAt(Value));
    Value = Events.overwriterOf(Value);
  }
  return Until;
}

/// A former PHI is read by one copy, at the top of its block. Finding it means
/// stepping over all the defs, so the answer is kept.
Register ValueFlow::valueOfPhi(Register Phi) const {
  auto [Entry, IsNew] = PhiValues.try_emplace(Phi);
  if (IsNew && C.MRI.hasOneNonDBGUse(Phi)) {
    const MachineInstr &Reader = *C.MRI.use_instr_nodbg_begin(Phi);
    if (Reader.isCopy() && Reader.getOperand(0).getReg().isVirtual() &&
        C.MRI.hasOneDef(Reader.getOperand(0).getReg()))
      Entry->second = Reader.getOperand(0).getReg();
  }
  return Entry->second;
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
  Goals Found;
  SmallVector<Goal, 16> Reached;
  auto Reach = [&](Goal Step) {
    if (Step.Anchor.isPhysical() || !C.MRI.hasOneDef(Step.Anchor)) {
      Found.push_back(Step);
      Step.Anchor =
          Step.Anchor.isVirtual() ? valueOfPhi(Step.Anchor) : Register();
      ++Step.Copies;
    }
    if (Step.Anchor && none_of(Reached, [&](const Goal &Seen) {
          return Seen.Anchor == Step.Anchor;
        }))
      Reached.push_back(Step);
  };

  Reach({T.def().getReg(), weight(*Home), 0, true});
  unsigned Examined = 0;
  for (unsigned Next = 0; Next != Reached.size(); ++Next) {
    Goal From = Reached[Next];
    for (const MachineOperand &Read : C.MRI.use_nodbg_operands(From.Anchor)) {
      if (++Examined == MaxReadsExamined)
        return Found;
      const MachineInstr &Reader = *Read.getParent();
      const MachineBasicBlock *MBB = Reader.getParent();
      if (Register To = &Reader == T.MI ? Register() : successor(Read))
        Reach({To, std::min(From.Weight, weight(*MBB)),
               From.Copies + Reader.isCopy(), From.InBlock && MBB == Home});
    }
  }
  return Found;
}

} // namespace refold::twoaddr
