// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//   %2 = RLWIMI %0, %1, 0, 8, 15      =>    %2 = RLWIMI %1, %0, 0, 16, 7
//   %3 = XSMADDADP %x, %a, %b         =>    %3 = XSMADDADP %x, %b, %a
//
// Without a rotation, RLWIMI takes the bits under its mask from one input and
// the rest from the other, so the inputs swap if the mask is complemented.

#include "PowerPC/Commute.h"
#include "PowerPC/Arithmetic.h"
#include "Support/RuleGate.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace refold::ppc {

enum InsertOperand { Rotation = 3, MaskBegin, MaskEnd };

static bool isInsert(const MachineInstr &MI) {
  Op O = names().op(MI);
  return O == Op::RLWIMI || O == Op::RLWIMI_rec;
}

bool hasOwnCommuteRule(const MachineInstr &MI) {
  return isInsert(MI) || classify(MI).overwritesAddend();
}

static bool insertCommutes(const MachineInstr &MI) {
  // Otherwise the notes belong to the rule that asks, whose trace a gate ends.
  std::optional<RuleGate> Gate;
  if (MI.getParent() && options().TracedRules[unsigned(Rule::PPCCommute)])
    Gate.emplace(*MI.getMF()).consider(Rule::PPCCommute, MI);
  bool AllOnes = MI.getOperand(MaskBegin).getImm() ==
                 (MI.getOperand(MaskEnd).getImm() + 1) % 32;
  if (declineIf(AllOnes, "no encoding gives the empty mask") ||
      declineIf(MI.getOperand(Rotation).getImm() != 0,
                "only one input is rotated"))
    return false;
  bool Narrow =
      MI.getParent() && !MI.getMF()->getTarget().getTargetTriple().isPPC64();
  return Narrow || names().op(MI) == Op::RLWIMI ||
         require(MI.getOperand(MaskEnd + 1).isDead(),
                 "cr0 depends on the upper word, which changes");
}

bool findCommutable(const MachineInstr &MI, unsigned &First, unsigned &Second) {
  if (isInsert(MI) && !insertCommutes(MI))
    return false;
  unsigned Low = isInsert(MI) ? 1 : 2, High = Low + 1;
  auto Fits = [](unsigned Asked, unsigned Index) {
    return Asked == Index || Asked == TargetInstrInfo::CommuteAnyOperandIndex;
  };
  if (!Fits(First, Low) || !Fits(Second, High))
    std::swap(Low, High);
  if (!Fits(First, Low) || !Fits(Second, High))
    return false;
  First = Low;
  Second = High;
  return true;
}

MachineInstr *commute(MachineInstr &MI, unsigned First, unsigned Second,
                      function_ref<MachineInstr *()> Swap) {
  if (!findCommutable(MI, First, Second))
    return nullptr;
  MachineInstr *Swapped = Swap();
  if (Swapped && isInsert(MI)) {
    MachineOperand &Begin = Swapped->getOperand(MaskBegin);
    MachineOperand &End = Swapped->getOperand(MaskEnd);
    int64_t OldBegin = Begin.getImm();
    Begin.setImm((End.getImm() + 1) % 32);
    End.setImm((OldBegin + 31) % 32);
  }
  return Swapped;
}

} // namespace refold::ppc
