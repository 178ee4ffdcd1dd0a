// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Target/SizeModel.h"
#include "Target/TargetTraits.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace llvm;

namespace refold {

static constexpr unsigned CommonInstrBytes = 4, ShortInstrBytes = 2;

SizeModel::SizeModel(const TargetSubtargetInfo &Target,
                     ArrayRef<ShortFormRow> Rows)
    : TII(*Target.getInstrInfo()), TRI(*Target.getRegisterInfo()), Rows(Rows) {}

unsigned SizeModel::bytes(const MachineInstr &MI) {
  if (MI.isMetaInstruction())
    return 0;
  if (MI.isCopy())
    return CopyBytes;
  unsigned Bytes = TII.getInstSizeInBytes(MI);
  // A pseudo-instruction has no size yet, and some targets never give one.
  return (!Bytes && !MI.isInlineAsm()) || Bytes == ~0U ? CommonInstrBytes
                                                       : Bytes;
}

JumpSize SizeModel::jump(ArrayRef<MachineOperand>) const {
  return {CopyBytes, CopyBytes, ~0U};
}

void SizeModel::shortForms(const MachineInstr &MI,
                           SmallVectorImpl<ShortForm> &Forms) {
  if (Rows.empty())
    return;
  auto [Known, IsNew] = ByOpcode.try_emplace(MI.getOpcode());
  if (IsNew)
    for (const ShortFormRow &Row : Rows)
      if (is_contained(split(Row.Opcodes, ' '), TII.getName(MI.getOpcode())))
        Known->second.push_back(&Row);
  for (const ShortFormRow *Row : Known->second) {
    // Thumb-2 has its optional def of the flags last, and so out of the way.
    bool InFrame = Row->Registers > 1 && MI.getOperand(1).isFI();
    if (Row->Step && !InFrame) {
      const MachineOperand &Imm = MI.getOperand(Row->Registers);
      if (!Imm.isImm() || Imm.getImm() < Row->Min || Imm.getImm() > Row->Max ||
          Imm.getImm() % Row->Step)
        continue;
    }
    ShortForm Form{ShortInstrBytes, InFrame ? SoftTie::None : Row->Tie};
    for (unsigned Index = 0; Index != Row->Registers; ++Index)
      Form.add(MI.getOperand(Index), Row->Allowed);
    if (Form.Count + InFrame == Row->Registers)
      Forms.push_back(Form);
    return;
  }
}

SizeModel &SizeModels::of(const MachineFunction &MF) {
  const TargetSubtargetInfo &Target = MF.getSubtarget();
  std::unique_ptr<SizeModel> &Model = Known[&Target];
  if (!Model) {
    auto *Create = traitsOf(MF).CreateSizeModel;
    Model = Create ? Create(Target) : std::make_unique<SizeModel>(Target);
  }
  return *Model;
}

} // namespace refold
