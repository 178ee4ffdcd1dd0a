// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Target/TargetTraits.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/Function.h"

using namespace llvm;

namespace refold {

static constexpr StringLiteral Speculatable[] = {"ADDI", "ORI",     "XORI",
                                                 "LUI",  "FSGNJ_S", "FSGNJ_D"};
static constexpr StringLiteral Banks[] = {"GPR"};

/// x8 to x15.
static constexpr EncodingSet Low = 0xFF00;
static constexpr ShortFormRow Compressed[] = {
    {"LW SW", 2, Low, SoftTie::None, 0, 124, 4},
    {"LD SD", 2, Low, SoftTie::None, 0, 248, 8},
    {"ADDI ADDIW", 2, AnyRegister, SoftTie::ToSecond, -32, 31, 1},
    {"SLLI", 2, AnyRegister, SoftTie::ToSecond},
    {"SRLI SRAI", 2, Low, SoftTie::ToSecond},
    {"ANDI", 2, Low, SoftTie::ToSecond, -32, 31, 1},
    {"ADD", 3, AnyRegister, SoftTie::ToEither},
    {"AND OR XOR ADDW", 3, Low, SoftTie::ToEither},
    {"SUB SUBW", 3, Low, SoftTie::ToSecond}};

namespace {

class RISCVSizeModel : public SizeModel {
public:
  RISCVSizeModel(const TargetSubtargetInfo &Target, bool Compresses)
      : SizeModel(Target, Compresses ? Compressed : ArrayRef<ShortFormRow>()),
        Compresses(Compresses), Relaxes(Target.checkFeatures("+relax")) {
    if (Compresses) {
      CopyBytes = 2;
      LowRegisters = Low;
    }
  }

  unsigned bytes(const MachineInstr &MI) override {
    unsigned Bytes = SizeModel::bytes(MI);
    if (MI.isReturn() && !MI.isCall())
      return CopyBytes;
    // The linker makes one instruction of a call's two.
    return MI.isCall() && Relaxes ? std::min(Bytes, 4U) : Bytes;
  }

  JumpSize jump(ArrayRef<MachineOperand> Cond) const override {
    if (Cond.empty())
      return {CopyBytes, 4, 2046};
    if (Compresses && Cond.size() == 3 &&
        testsForZero(Cond[0].getImm(), Cond[2]) &&
        (Low >> TRI.getEncodingValue(Cond[1].getReg()) & 1))
      return {2, 4, 254};
    return {4, 8, 4094};
  }

  void shortForms(const MachineInstr &MI,
                  SmallVectorImpl<ShortForm> &Forms) override {
    if (!Compresses)
      return;
    bool InFrame = MI.getNumOperands() > 1 && MI.getOperand(1).isFI();
    if (!InFrame && !MI.isBranch())
      return SizeModel::shortForms(MI, Forms);
    // Any register may be loaded from the frame, but not take an address in it.
    if (InFrame ? !MI.mayLoadOrStore()
                : MI.isConditionalBranch() && MI.getNumOperands() == 3 &&
                      testsForZero(MI.getOpcode(), MI.getOperand(1)))
      Forms.emplace_back(ShortForm{2}).add(MI.getOperand(0), Low);
  }

private:
  /// Before LLVM 21 a condition holds a code, of which these come first.
  bool testsForZero(unsigned Opcode, const MachineOperand &Second) const {
    return Second.isReg() && Second.getReg().isPhysical() &&
           TRI.getEncodingValue(Second.getReg()) == 0 &&
           (Opcode < 2 || is_contained({"BEQ", "BNE"}, TII.getName(Opcode)));
  }

  bool Compresses, Relaxes;
};

} // namespace

static std::unique_ptr<SizeModel>
createModel(const TargetSubtargetInfo &Target) {
  return std::make_unique<RISCVSizeModel>(
      Target, Target.checkFeatures("+c") || Target.checkFeatures("+zca"));
}

TargetTraits riscvTraits() {
  TargetTraits Traits;
  Traits.PseudosDeclareWrites = true;
  Traits.Speculatable = Speculatable;
  Traits.RegisterBanks = Banks;
  Traits.OutlinedArguments = 0xF << 10;
  Traits.CreateSizeModel = createModel;
  // The loop that probes the stack takes t1 and t2, and __riscv_save_N takes
  // t1.
  Traits.PrologueScratch = [](const MachineFunction &MF) -> EncodingSet {
    if (MF.getFunction().hasFnAttribute("probe-stack"))
      return 1 << 6 | 1 << 7;
    return MF.getSubtarget().checkFeatures("+save-restore") ? 1 << 6 : 0;
  };
  return Traits;
}

} // namespace refold
