// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Asks the target for a form of an instruction that spares the copy of %s.
//
//   commute   %d = AND %s, killed %x    =>    %d = AND killed %x, %s
//   convert   %d = ADD %s, %x           =>    %d = LEA %s, %x
//   unfold    %d = AND %s, [mem]        =>    %t = LOAD [mem]
//                                             %d = AND killed %t, %s

#include "TwoAddress/Replacement.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace refold::twoaddr {

static bool swapWithTied(Context &C, const Tie &T, unsigned OtherIdx,
                         Rule Why) {
  unsigned TiedIdx = T.UseIdx;
  C.Gate.consider(Why, *T.MI);
  if (declineIf(!C.TII.findCommutedOpIndices(*T.MI, TiedIdx, OtherIdx),
                "the hook swaps whichever two operands it is given"))
    return false;
  return C.Gate.allows(Why, *T.MI) &&
         C.TII.commuteInstruction(*T.MI, /*NewMI=*/false, TiedIdx, OtherIdx);
}

bool commute(Context &C, const Tie &T, unsigned OtherIdx, Rule Why) {
  if (!swapWithTied(C, T, OtherIdx, Why))
    return false;
  C.Gate.record(Why, *T.MI);
  C.Claims.rewritten(T.MI, T.MI);
  return true;
}

/// What the targets' hooks take for granted, and do not all check.
static bool hookMayConvert(const Context &C, const MachineInstr &MI) {
  return none_of(MI.operands(), [&](const MachineOperand &MO) {
    if (declineIf(MO.isSymbol(),
                  "x86 prints the address of the GOT for an ADD only"))
      return MO.getTargetFlags() != 0;
    return declineIf(
        MO.isReg() && MO.isDef() && MO.isImplicit() && !MO.isDead() &&
            MO.getReg().isPhysical() && !C.MRI.isReserved(MO.getReg()),
        "SystemZ's other form sets the condition code differently");
  });
}

MachineInstr *convertToThreeAddress(Context &C, const Tie &T, Rule Why) {
  if (!T.MI->isConvertibleTo3Addr(MachineInstr::AnyInBundle))
    return nullptr;
  C.Gate.consider(Why, *T.MI);
  if (declineIf(T.MI->isBundled() &&
                    !(T.MI->isBundle() &&
                      C.MF.getTarget().getTargetTriple().isAMDGCN()),
                "only AMDGPU's hook knows what to do with a bundle"))
    return nullptr;
  if (C.MF.getFunction().hasOptSize() && C.Gate.enabled(Rule::ConvertChain) &&
      becomesLongLEA(C, *T.MI)) {
    C.Gate.missed(Why, *T.MI, "a copy and the shift are shorter");
    return nullptr;
  }
  if (!C.Gate.allows(Why, *T.MI))
    return nullptr;
  Replacement Change(C, *T.MI);
  MachineInstr *Result =
      hookMayConvert(C, *T.MI)
          ? C.TII.convertToThreeAddress(*T.MI, nullptr, nullptr)
          : nullptr;
  if (!Result) {
    C.Gate.missed(Why, *T.MI,
                  "the target has no such form of this instruction");
    return nullptr;
  }
  C.Gate.record(Why, *T.MI);
  Change.finish(*Result);
  return Result;
}

bool unfoldLoad(Context &C, const Tie &T) {
  MachineInstr &MI = *T.MI;
  if (!C.Gate.enabled(Rule::UnfoldLoad) || !MI.mayLoad() || MI.isBundled())
    return false;
  unsigned LoadedIdx = 0;
  unsigned Opcode = C.TII.getOpcodeAfterMemoryUnfold(
      MI.getOpcode(), /*UnfoldLoad=*/true, /*UnfoldStore=*/false, &LoadedIdx);
  if (!Opcode)
    return false;
  const MCInstrDesc &Unfolded = C.TII.get(Opcode);
  if (!Unfolded.isCommutable() || Unfolded.getNumDefs() != 1)
    return false;

  // The loaded value gets a register last, so that giving up leaves no trace.
  Replacement Change(C, MI);
  SmallVector<MachineInstr *, 2> Parts;
  if (!C.TII.unfoldMemoryOperand(C.MF, MI, Register(), /*UnfoldLoad=*/true,
                                 /*UnfoldStore=*/false, Parts))
    return false;
  for (MachineInstr *Part : Parts)
    MI.getParent()->insert(MI.getIterator(), Part);
  MachineInstr &Load = *Parts.front(), &Operation = *Parts.back();
  if (!swapWithTied(C, {&Operation, T.DefIdx, T.UseIdx}, LoadedIdx,
                    Rule::UnfoldLoad)) {
    for (MachineInstr *Part : Parts)
      Part->eraseFromParent();
    return false;
  }

  Register Loaded = C.MRI.createVirtualRegister(C.TRI.getAllocatableClass(
      Operation.getRegClassConstraint(T.UseIdx, &C.TII, &C.TRI)));
  Load.getOperand(0).setReg(Loaded);
  C.MRI.constrainRegClass(Loaded,
                          Load.getRegClassConstraint(0, &C.TII, &C.TRI));
  Operation.getOperand(T.UseIdx).setReg(Loaded);
  Operation.setFlags(MI.getFlags());
  C.Gate.record(Rule::UnfoldLoad, MI);
  Change.finish(Operation);
  return true;
}

} // namespace refold::twoaddr
