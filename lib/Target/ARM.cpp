// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Target/TargetTraits.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace llvm;

namespace refold {

static constexpr StringLiteral Speculatable[] = {
    "MOVr",   "MOVi",   "MVNi",   "MOVi16",   "tMOVr", "tMOVi8",
    "t2MOVr", "t2MOVi", "t2MVNi", "t2MOVi16", "VMOVS", "VMOVD"};
static constexpr StringLiteral Banks[] = {"GPR"};

/// r0 to r7.
static constexpr EncodingSet Low = 0xFF;
static constexpr ShortFormRow Narrow[] = {
    {"t2LDRi12 t2STRi12", 2, Low, SoftTie::None, 0, 124, 4},
    {"t2LDRHi12 t2STRHi12", 2, Low, SoftTie::None, 0, 62, 2},
    {"t2LDRBi12 t2STRBi12", 2, Low, SoftTie::None, 0, 31, 1},
    {"t2LDRs t2STRs t2LDRHs t2STRHs t2LDRBs t2STRBs t2LDRSHs t2LDRSBs", 3, Low,
     SoftTie::None, 0, 0, 1},
    {"t2ADDri t2SUBri", 2, Low, SoftTie::None, 0, 7, 1},
    {"t2ADDri t2SUBri", 2, Low, SoftTie::ToSecond, 8, 255, 1},
    {"t2ADDrr", 3, Low, SoftTie::ToEitherOrInSets},
    {"t2SUBrr", 3, Low},
    {"t2ANDrr t2ORRrr t2EORrr t2ADCrr t2MUL", 3, Low, SoftTie::ToEither},
    {"t2BICrr t2SBCrr t2LSLrr t2LSRrr t2ASRrr t2RORrr", 3, Low,
     SoftTie::ToSecond},
    {"t2LSLri t2LSRri t2ASRri t2MVNr t2TSTrr t2REV t2REV16", 2, Low},
    {"t2UXTB t2UXTH t2SXTB t2SXTH t2RSBri", 2, Low, SoftTie::None, 0, 0, 1},
    {"t2MOVi t2CMPri", 1, Low, SoftTie::None, 0, 255, 1},
    {"t2MOVCCi", 2, Low, SoftTie::None, 0, 255, 1},
    {"t2LDRpci", 1, Low}};

namespace {

class ThumbSizeModel : public SizeModel {
public:
  explicit ThumbSizeModel(const TargetSubtargetInfo &Target)
      : SizeModel(Target, Narrow), HasCBZ(Target.checkFeatures("+v8m")) {
    CopyBytes = 2;
    LowRegisters = Low;
    // One push saves any number of registers.
    SaveLowBytes = 0;
    SaveHighBytes = 1;
  }

  /// Instructions are narrowed only after folding.
  unsigned bytes(const MachineInstr &MI) override {
    SmallVector<ShortForm, 1> Forms;
    shortForms(MI, Forms);
    if (!Forms.empty() && applies(Forms[0]))
      return 2;
    return SizeModel::bytes(MI);
  }

  JumpSize jump(ArrayRef<MachineOperand> Cond) const override {
    return {2, 4, Cond.empty() ? 2046U : 254U};
  }

  /// A test for zero becomes a cbz or cbnz, which only go forward.
  unsigned savedByFusing(const MachineBasicBlock &From,
                         ArrayRef<MachineOperand> Cond,
                         int Distance) const override {
    constexpr int64_t NotEqual = 1, Reach = 128;
    if (!HasCBZ || Cond.size() != 2 || Cond[0].getImm() > NotEqual ||
        Distance <= 0 || Distance > Reach)
      return 0;
    for (const MachineInstr &MI : reverse(From))
      if (MI.definesRegister(Cond[1].getReg(), &TRI))
        return is_contained({"tCMPi8", "t2CMPri"},
                            TII.getName(MI.getOpcode())) &&
                       isLow(MI.getOperand(0).getReg()) &&
                       MI.getOperand(1).isImm() && !MI.getOperand(1).getImm()
                   ? 2
                   : 0;
    return 0;
  }

private:
  bool isLow(Register Reg) const {
    return Reg.isPhysical() && (Low >> TRI.getEncodingValue(Reg) & 1);
  }

  bool applies(const ShortForm &Form) const {
    bool InSets = all_of(ArrayRef(Form.Registers, Form.Count),
                         [&](Register Reg) { return isLow(Reg); });
    return isMet(Form.Tie, InSets, Form.Registers[0] == Form.Registers[1],
                 Form.Registers[0] == Form.Registers[2]);
  }

  bool HasCBZ;
};

} // namespace

static std::unique_ptr<SizeModel>
createModel(const TargetSubtargetInfo &Target) {
  if (Target.checkFeatures("+thumb-mode"))
    return std::make_unique<ThumbSizeModel>(Target);
  return std::make_unique<SizeModel>(Target);
}

TargetTraits armTraits() {
  TargetTraits Traits;
  Traits.PseudosDeclareWrites = true;
  Traits.RunsIfConverter = true;
  Traits.Speculatable = Speculatable;
  Traits.RegisterBanks = Banks;
  Traits.OutlinedArguments = 0xF;
  Traits.CreateSizeModel = createModel;
  return Traits;
}

} // namespace refold
