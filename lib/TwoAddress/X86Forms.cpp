// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Forms that spare the copy of a live %s on x86, and that the target's own
// hooks do not offer. None is longer than the copy and the original together.
//
//   %d = SHUFPS %s, %s, 85    =>    %d = PSHUFD %s, 85
//
//   %d = AND %s, 4080         =>    %t = MOV 4080
//                                   %d = AND killed %t, %s
//
//   %d = SHL %s, 4            =>    %d = IMUL %s, 16       (minsize only)

#include "TwoAddress/Replacement.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/IR/Function.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace refold::twoaddr {

/// LLVM installs no x86 header. The search starts at \p From and wraps round.
static unsigned findOpcode(const Context &C, StringRef Name,
                           unsigned From = 0) {
  auto Matches = [&](unsigned Opcode) {
    // The first letter spares measuring most of the names.
    return *C.TII.getName(Opcode).data() == Name.front() &&
           C.TII.getName(Opcode) == Name;
  };
  while (!Matches(From))
    From = (From + 1) % C.TII.getNumOpcodes();
  return From;
}

/// Starts an instruction before the one that \p T is in.
static MachineInstrBuilder build(Context &C, const Tie &T, unsigned Opcode) {
  return BuildMI(*T.MI->getParent(), *T.MI, MIMetadata(*T.MI),
                 C.TII.get(Opcode));
}

static bool flagsAreDead(const MachineInstr &MI) {
  return all_of(MI.implicit_operands(),
                [](const MachineOperand &MO) { return MO.isDead(); });
}

/// Which 32-bit lanes \p MI picks when both its inputs are one register.
static std::optional<unsigned> lanesPicked(const MachineInstr &MI,
                                           StringRef Name) {
  if (Name == "SHUFPSrri")
    return MI.getOperand(3).getImm() & 0xFF;
  if (Name == "SHUFPDrri") {
    int64_t Halves = MI.getOperand(3).getImm();
    return (Halves & 1 ? 0x0E : 0x04) | (Halves & 2 ? 0xE0 : 0x40);
  }
  return StringSwitch<std::optional<unsigned>>(Name)
      .Case("UNPCKLPSrr", 0x50)
      .Case("UNPCKHPSrr", 0xFA)
      .Case("UNPCKLPDrr", 0x44)
      .Case("MOVLHPSrr", 0x44)
      .Case("UNPCKHPDrr", 0xEE)
      .Case("MOVHLPSrr", 0xEE)
      .Default(std::nullopt);
}

static MachineInstr *shuffleOneInput(Context &C, const Tie &T, StringRef Name) {
  std::optional<unsigned> Lanes = lanesPicked(*T.MI, Name);
  if (!Lanes)
    return nullptr;
  C.Gate.consider(Rule::SelfShuffle, *T.MI);
  if (declineIf(!T.use().isIdenticalTo(T.MI->getOperand(2)),
                "PSHUFD has one input"))
    return nullptr;
  if (declineIf(
          !C.MF.getSubtarget().getTargetLowering()->isTypeLegal(MVT::v4i32),
          "SSE1 has SHUFPS, but no integer vectors and so no PSHUFD"))
    return nullptr;
  if (!C.Gate.admit(Rule::SelfShuffle, *T.MI))
    return nullptr;
  static const unsigned Shuffle = findOpcode(C, "PSHUFDri");
  return build(C, T, Shuffle).add(T.def()).add(T.use()).addImm(*Lanes);
}

static MachineInstr *unfoldImmediate(Context &C, const Tie &T, StringRef Name) {
  bool Is64Bit = Name.consume_back("64ri32");
  if (!Is64Bit && !Name.consume_back("32ri"))
    return nullptr;
  C.Gate.consider(Rule::UnfoldImmediate, *T.MI);
  if (declineIf(!is_contained({"AND", "OR", "XOR", "ADD"}, Name),
                "the inputs change places"))
    return nullptr;
  const MachineOperand &Constant = T.MI->getOperand(2);
  if (!Constant.isImm() || isInt<8>(static_cast<int32_t>(Constant.getImm())))
    return nullptr;
  if (declineIf(Is64Bit && static_cast<int32_t>(Constant.getImm()) < 0,
                "the short move zero-extends, and the original sign-extends"))
    return nullptr;
  if (!C.Gate.admit(Rule::UnfoldImmediate, *T.MI))
    return nullptr;
  Register Loaded = C.MRI.createVirtualRegister(
      T.MI->getRegClassConstraint(T.UseIdx, &C.TII, &C.TRI));
  static const unsigned Move32 = findOpcode(C, "MOV32ri"),
                        Move64 = findOpcode(C, "MOV32ri64");
  build(C, T, Is64Bit ? Move64 : Move32).addDef(Loaded).add(Constant);
  // An operation's register form comes a few opcodes after its immediate form.
  unsigned OnRegisters = findOpcode(
      C, (Name + (Is64Bit ? "64rr" : "32rr")).str(), T.MI->getOpcode());
  return build(C, T, OnRegisters).add(T.def()).addUse(Loaded).add(T.use());
}

static MachineInstr *multiplyForShift(Context &C, const Tie &T,
                                      StringRef Name) {
  if (Name != "SHL32ri" && Name != "SHL64ri")
    return nullptr;
  C.Gate.consider(Rule::ShiftToMultiply, *T.MI);
  // It takes two cycles more, and only an 8-bit factor makes it shorter.
  uint64_t Count = T.MI->getOperand(2).getImm();
  if (!C.MF.getFunction().hasMinSize() || Count > 6)
    return nullptr;
  if (declineIf(!flagsAreDead(*T.MI), "the two set the flags differently"))
    return nullptr;
  if (!C.Gate.admit(Rule::ShiftToMultiply, *T.MI))
    return nullptr;
  static const unsigned Multiply32 = findOpcode(C, "IMUL32rri"),
                        Multiply64 = findOpcode(C, "IMUL64rri32", Multiply32);
  return build(C, T, Name == "SHL32ri" ? Multiply32 : Multiply64)
      .add(T.def())
      .add(T.use())
      .addImm(1 << Count);
}

bool becomesShortLEA(const Context &C, const MachineInstr &MI) {
  if (!MI.isConvertibleTo3Addr() || !C.MF.getTarget().getTargetTriple().isX86())
    return false;
  return is_contained({"ADD", "INC", "DEC"},
                      C.TII.getName(MI.getOpcode()).take_front(3)) &&
         flagsAreDead(MI);
}

/// A shift's LEA has no base register, and so a four-byte displacement.
bool becomesLongLEA(const Context &C, const MachineInstr &MI) {
  return C.MF.getTarget().getTargetTriple().isX86() &&
         C.TII.getName(MI.getOpcode()).starts_with("SHL") &&
         MI.getOperand(2).getImm() > 1;
}

bool useX86Form(Context &C, const Tie &T) {
  MachineInstr &MI = *T.MI;
  if (!C.MF.getTarget().getTargetTriple().isX86() || MI.isBundled())
    return false;
  if (declineIf(MI.getNumOperands() != MI.getDesc().getNumOperands() +
                                           MI.getDesc().implicit_defs().size(),
                "an operand added to the opcode's own would be lost"))
    return false;
  StringRef Name = C.TII.getName(MI.getOpcode());
  Replacement Change(C, MI);
  for (auto *Form : {shuffleOneInput, unfoldImmediate, multiplyForShift})
    if (MachineInstr *Result = Form(C, T, Name)) {
      Result->setFlags(MI.getFlags());
      for (auto [New, Old] :
           zip(Result->implicit_operands(), MI.implicit_operands()))
        New.setIsDead(Old.isDead());
      Change.finish(*Result);
      return true;
    }
  return false;
}

} // namespace refold::twoaddr
