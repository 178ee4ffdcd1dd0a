// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "PowerPC/Arithmetic.h"
#include "Support/Trace.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

using namespace llvm;

namespace refold::ppc {

// clang-format off
#define VSX_FAMILY(RC, V, P)                                                   \
  {Class::RC,                                                                  \
   {Op::V##ADD##P, Op::V##SUB##P, Op::V##MUL##P,                               \
    Op::V##MADDA##P, Op::V##MSUBA##P, Op::V##NMADDA##P, Op::V##NMSUBA##P},     \
   {Op::V##MADDM##P, Op::V##MSUBM##P, Op::V##NMADDM##P, Op::V##NMSUBM##P}}
#define CLASSIC_FAMILY(RC, P)                                                  \
  {Class::RC,                                                                  \
   {Op::FADD##P, Op::FSUB##P, Op::FMUL##P,                                     \
    Op::FMADD##P, Op::FMSUB##P, Op::FNMADD##P, Op::FNMSUB##P},                 \
   {Op::Other, Op::Other, Op::Other, Op::Other}}
static constexpr Family Families[] = {
  VSX_FAMILY(VSFRC, XS, DP), VSX_FAMILY(VSSRC, XS, SP),
  VSX_FAMILY(VSRC, XV, DP),  VSX_FAMILY(VSRC, XV, SP),
  CLASSIC_FAMILY(F8RC, ),    CLASSIC_FAMILY(F4RC, S),
};
// clang-format on

Arithmetic classify(const MachineInstr &MI) {
  static constexpr auto ByOp = [] {
    std::array<Arithmetic, static_cast<unsigned>(Op::Other) + 1> Table = {};
    for (const Family &F : Families)
      for (unsigned O = 0; O != NumOperations; ++O)
        Table[static_cast<unsigned>(F.Opcodes[O])] = {&F, Operation(O)};
    return Table;
  }();
  return ByOp[static_cast<unsigned>(names().op(MI))];
}

bool mayReassociate(const MachineInstr &MI) {
  auto IsVirtual = [](const MachineOperand &MO) {
    return MO.isReg() && MO.getReg().isVirtual();
  };
  return require(MI.getFlag(MachineInstr::FmReassoc),
                 "the rounding could change") &&
         require(MI.getFlag(MachineInstr::FmNsz),
                 "a zero's sign could change") &&
         require(all_of(MI.explicit_operands(), IsVirtual),
                 "a physical register could change meanwhile");
}

bool accessesFPStatus(const MachineInstr &MI) {
  Register Mode = names().roundingMode();
  // mffscrn sets the rounding mode, yet is described as only reading it.
  return MI.definesRegister(Mode, /*TRI=*/nullptr) ||
         (MI.hasUnmodeledSideEffects() &&
          MI.readsRegister(Mode, /*TRI=*/nullptr));
}

MachineInstr *privateDef(const MachineOperand &Use) {
  const MachineInstr &User = *Use.getParent();
  const MachineRegisterInfo &MRI = User.getMF()->getRegInfo();
  if (!Use.getReg().isVirtual() || Use.getSubReg() || Use.isUndef() ||
      !require(MRI.hasOneNonDBGUse(Use.getReg()),
               "an input has another reader"))
    return nullptr;
  MachineInstr *Def = MRI.getUniqueVRegDef(Use.getReg());
  return Def && Def->getParent() == User.getParent() ? Def : nullptr;
}

uint32_t commonFlags(ArrayRef<MachineInstr *> Sources) {
  uint32_t Flags =
      ~(MachineInstr::NoUWrap | MachineInstr::NoSWrap | MachineInstr::IsExact);
  for (const MachineInstr *MI : Sources)
    if (!MI->isCopy())
      Flags &= MI->getFlags();
  return Flags;
}

MachineInstr *buildArithmetic(MachineFunction &MF, Arithmetic What,
                              Register Result, ArrayRef<MachineOperand> Inputs,
                              const DebugLoc &DL, uint32_t Flags) {
  unsigned Opcode = names().opcode(What.Kin->Opcodes[What.Does]);
  MachineInstrBuilder MI =
      BuildMI(MF, DL, MF.getSubtarget().getInstrInfo()->get(Opcode), Result);
  unsigned First = What.overwritesAddend() ? 2 : 0;
  for (unsigned I = 0; I != Inputs.size(); ++I) {
    const MachineOperand &In = Inputs[(First + I) % Inputs.size()];
    MI.addReg(In.getReg(), getUndefRegState(In.isUndef()), In.getSubReg());
  }
  return MI.setMIFlags(Flags);
}

} // namespace refold::ppc
