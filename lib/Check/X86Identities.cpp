// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Check/X86Identities.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Target/TargetMachine.h"
#include <array>
#include <mutex>

using namespace llvm;

namespace refold::check {

/// LLVM installs no x86 header. Every version has the names used here.
static unsigned findOpcode(const TargetInstrInfo &TII, StringRef Name) {
  static std::mutex Guard;
  static StringMap<unsigned> Known;
  std::lock_guard Lock(Guard);
  auto [Entry, IsNew] = Known.try_emplace(Name, 0);
  while (IsNew && TII.getName(Entry->second) != Name)
    ++Entry->second;
  return Entry->second;
}

static MachineInstrBuilder before(MachineInstr &MI, const Twine &Name) {
  const TargetInstrInfo &TII = *MI.getMF()->getSubtarget().getInstrInfo();
  return BuildMI(*MI.getParent(), MI, DebugLoc(),
                 TII.get(findOpcode(TII, Name.str())));
}

/// The source of each 32-bit element of the result, lowest first.
using Elements = std::array<unsigned, 4>;

static std::optional<Elements> selfShuffle(const MachineInstr &MI,
                                           StringRef Name) {
  auto Field = [&](unsigned Shift, unsigned Mask) -> unsigned {
    return MI.getOperand(3).getImm() >> Shift & Mask;
  };
  auto Halves = [](unsigned Low, unsigned High) {
    return Elements{2 * Low, 2 * Low + 1, 2 * High, 2 * High + 1};
  };
  if (Name == "SHUFPSrri")
    return Elements{Field(0, 3), Field(2, 3), Field(4, 3), Field(6, 3)};
  if (Name == "SHUFPDrri")
    return Halves(Field(0, 1), Field(1, 1));
  if (Name == "UNPCKLPSrr")
    return Elements{0, 0, 1, 1};
  if (Name == "UNPCKHPSrr")
    return Elements{2, 2, 3, 3};
  if (Name == "UNPCKLPDrr" || Name == "MOVLHPSrr")
    return Halves(0, 0);
  if (Name == "UNPCKHPDrr" || Name == "MOVHLPSrr")
    return Halves(1, 1);
  return std::nullopt;
}

/// Shuffling a register with itself is a PSHUFD.
static MachineInstr *asPermutation(MachineInstr &MI, StringRef Name) {
  std::optional<Elements> From = selfShuffle(MI, Name);
  if (!From || !MI.getOperand(1).isIdenticalTo(MI.getOperand(2)) ||
      MI.getOperand(1).isUndef() != MI.getOperand(2).isUndef() ||
      !MI.getMF()->getSubtarget().checkFeatures("+sse2"))
    return nullptr;
  unsigned Order = 0;
  for (auto [Position, Element] : enumerate(*From))
    Order |= Element << 2 * Position;
  return before(MI, "PSHUFDri")
      .add(MI.getOperand(0))
      .add(MI.getOperand(1))
      .addImm(Order);
}

/// An immediate can come from a register, with the same flags as a result.
static MachineInstr *withConstantInRegister(MachineInstr &MI, StringRef Name) {
  bool Wide = Name.consume_back("64ri32");
  if ((!Wide && !Name.consume_back("32ri")) ||
      !is_contained({"ADD", "AND", "OR", "XOR"}, Name))
    return nullptr;
  const MachineOperand &Constant = MI.getOperand(2);
  // The move extends with zeros, and the 64-bit operation with the sign.
  if (!Constant.isImm() || (Wide && !isUInt<31>(Constant.getImm())))
    return nullptr;
  Register Held = MI.getMF()->getRegInfo().createVirtualRegister(
      MI.getRegClassConstraint(1, MI.getMF()->getSubtarget().getInstrInfo(),
                               MI.getMF()->getSubtarget().getRegisterInfo()));
  before(MI, Wide ? "MOV32ri64" : "MOV32ri").addDef(Held).add(Constant);
  return before(MI, Name + (Wide ? "64rr" : "32rr"))
      .add(MI.getOperand(0))
      .add(MI.getOperand(1))
      .addUse(Held);
}

/// A left shift is a multiplication, but for the flags.
static MachineInstr *asMultiplication(MachineInstr &MI, StringRef Name) {
  if ((Name != "SHL32ri" && Name != "SHL64ri") ||
      uint64_t(MI.getOperand(2).getImm()) > 30 || !MI.getOperand(3).isDead())
    return nullptr;
  return before(MI, Name == "SHL32ri" ? "IMUL32rri" : "IMUL64rri32")
      .add(MI.getOperand(0))
      .add(MI.getOperand(1))
      .addImm(int64_t(1) << MI.getOperand(2).getImm());
}

bool applyX86Identity(MachineInstr &MI) {
  const MachineFunction &MF = *MI.getMF();
  const MCInstrDesc &Desc = MI.getDesc();
  if (!MF.getTarget().getTargetTriple().isX86() ||
      MI.getNumOperands() !=
          Desc.getNumOperands() + Desc.implicit_defs().size())
    return false;
  StringRef Name = MF.getSubtarget().getInstrInfo()->getName(MI.getOpcode());
  for (auto *Identity :
       {asPermutation, withConstantInRegister, asMultiplication})
    if (MachineInstr *Same = Identity(MI, Name)) {
      for (auto [Is, Was] :
           zip(Same->implicit_operands(), MI.implicit_operands()))
        Is.setIsDead(Was.isDead());
      MI.eraseFromParent();
      return true;
    }
  return false;
}

} // namespace refold::check
