// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Check/PowerPC/BitState.h"
#include "Support/LLVMCompat.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Target/TargetMachine.h"
#include <numeric>

using namespace llvm;

namespace refold::check::ppc {

/// The first cell of each bank. A vector starts with its doubleword 0, and the
/// condition register with its least significant bit, cr7's last.
enum : unsigned { GPR = 0, VSR = 32, CR = 96, DMR = 128, XER = 192 };
enum : unsigned { CTR = XER + 1, LR, VRSave, Zeros, Virtual };

Place BitState::placeOf(MCRegister Reg) const {
  const TargetRegisterInfo &TRI = *W.MF.getSubtarget().getRegisterInfo();
  StringRef Name = TRI.getName(Reg), Kind = Name.rtrim("0123456789");
  if (Name.size() == 5 && Name.starts_with("CR"))
    return {CR + 31 - TRI.getEncodingValue(Reg), 1, 1};
  unsigned N = 0;
  Name.substr(Kind.size()).getAsInteger(10, N);
  // clang-format off
  return StringSwitch<Place>(Kind)
      .Case("X", {GPR + N, 1, 64})          .Case("R", {GPR + N, 1, 32})
      .Case("S", {GPR + N, 1, 64})          .Case("G8p", {GPR + 2 * N, 2, 64})
      .Case("F", {VSR + N, 1, 64})          .Case("VF", {VSR + 32 + N, 1, 64})
      .Case("VSL", {VSR + N, 1, 128})       .Case("V", {VSR + 32 + N, 1, 128})
      .Case("Fpair", {VSR + N, 2, 64})      .Case("VSRp", {VSR + 2 * N, 2, 128})
      .Case("UACC", {VSR + 4 * N, 4, 128})  .Case("CR", {CR + 28 - 4 * N, 4, 1})
      .Case("ACC", {VSR + 4 * N, 4, 128, /*Primed=*/true})
      .Case("WACC", {DMR + 8 * N, 4, 128})  .Case("DMR", {DMR + 8 * N, 8, 128})
      .Case("WACC_HI", {DMR + 8 * N + 4, 4, 128})
      .Case("DMRp", {DMR + 16 * N, 16, 128})
      .Case("CARRY", {XER, 1, 32})          .Case("XER", {XER, 1, 32})
      .Case("CTR", {CTR, 1, N ? 64U : 32U}) .Case("LR", {LR, 1, N ? 64U : 32U})
      .Case("VRSAVE", {VRSave, 1, 32})      .Case("ZERO", {Zeros, 1, 64})
      .Default({});
  // clang-format on
}

Place BitState::placeOf(const MachineOperand &MO) {
  if (MO.getReg().isPhysical())
    return placeOf(MO.getReg().asMCReg());
  std::tuple Key(MO.getReg(), MO.getSubReg(), MO.isUndef());
  if (!is_contained(Virtuals, Key))
    Virtuals.push_back(Key);
  return {Virtual + unsigned(find(Virtuals, Key) - Virtuals.begin()), 1, 64};
}

BitState::Cell BitState::cell(unsigned Index) const {
  if (auto Found = Written.find(Index); Found != Written.end())
    return Found->second;
  Cell Initial{};
  if (Index != Zeros)
    std::iota(Initial.first.begin(), Initial.first.end(), 128 * (Index + 1));
  return Initial;
}

Bits BitState::read(Place From) const {
  Bits Value;
  for (unsigned I = 0; I != From.Count; ++I) {
    auto [Held, Primed] = cell(From.First + I);
    if (Primed != From.Primed)
      Held.fill(Unknown);
    Value.append(Held.begin(), Held.begin() + From.Width);
  }
  return Value;
}

void BitState::write(Place To, Bits Value) {
  Value.resize(size_t(To.Count) * To.Width, Zero);
  for (size_t I = 0; I != To.Count; ++I) {
    auto &[Held, Primed] = Written[To.First + I] = cell(To.First + I);
    Primed = To.Primed;
    // Only vectors have more than a doubleword, and a condition bit is all.
    if (To.Width != 1)
      std::fill_n(Held.begin(), To.isGPR() ? 64 : 128, Unknown);
    std::copy_n(&Value[I * To.Width], To.Width, Held.begin());
  }
}

Bits BitState::rotated(const MachineInstr &MI) {
  StringRef Op = W.name(MI);
  Op.consume_back("_rec");
  Op.consume_back("8");
  bool Inserts = Op == "RLWIMI", Word = Inserts || Op == "RLWINM";
  bool Ands = Op == "ANDI" && MI.getOperand(2).isImm();
  if (!Word && !Ands && !Op.starts_with("RLDICL"))
    return {};
  unsigned Size = Word ? 32 : 64;
  auto Imm = [&](unsigned I) { return MI.getOperand(I + Inserts).getImm(); };
  auto In = [&](unsigned I) {
    return read({placeOf(MI.getOperand(I)).First, 1, 64});
  };
  uint64_t Mask = uint16_t(Imm(2)), Left = Ands ? 0 : Imm(2);
  if (!Ands) {
    uint64_t From = ~0ULL >> (64 - Size + uint64_t(Imm(3)) % Size);
    uint64_t To = ~0ULL << (Word ? 31 - uint64_t(Imm(4)) % 32 : 0);
    Mask = From & To ? From & To : From | To;
  }
  Bits Source = In(1 + Inserts), Result = Inserts ? In(1) : Bits(64, Zero);
  for (unsigned I = 0; I != 64; ++I)
    if (Mask >> I & 1)
      Result[I] = Source[(I - Left) % Size];
  return Result;
}

Finding BitState::run(const MachineInstr &MI) {
  if (MI.isKill())
    return {};
  // With that settled, an operand's width is the width that is moved.
  for (auto [I, MO] : enumerate(MI.explicit_operands()))
    if (const auto *RC = compat::operandClass(W.MF, MI.getOpcode(), I);
        RC && MO.isReg() && !RC->contains(MO.getReg()))
      return {"an instruction cannot name its operand"};

  StringRef Op = W.name(MI);
  Op.consume_back("8");
  auto Is = [&](std::initializer_list<StringRef> Ops) {
    return is_contained(Ops, Op);
  };
  auto At = [&](unsigned I) { return placeOf(MI.getOperand(I)); };
  auto In = [&](unsigned I) { return read(At(I)); };
  auto Imm = [&](unsigned I) { return MI.getOperand(I).getImm(); };
  auto Slice = [](const Bits &All, unsigned From, unsigned Count) {
    return Bits(ArrayRef(All).slice(From, Count));
  };

  if (Is({"OR", "XXLOR", "XXLORf", "XSCPSGNDP", "VOR", "EVOR", "CROR"})) {
    write(At(0), In(1) == In(2) ? In(1) : Bits(128, Unknown));
  } else if (Is({"FMR", "MCRF", "DMMR", "MTVSRD", "MFVSRD", "MTVSRWZ",
                 "MFVSRWZ", "MTVRSAVEv", "MFVRSAVEv"})) {
    write(At(0), In(1));
  } else if (Is({"EFSCFD", "EFDCFS"})) {
    write(At(0), to_vector_of<uint16_t, 128>(map_range(
                     In(1), [](uint16_t B) { return B ^ Converted; })));
  } else if (Op == "LI") {
    write(At(0), Bits(64, Imm(1) == 0 ? Zero : Unknown));
  } else if (Is({"MFCTR", "MFLR"})) {
    write(At(0), read({Op == "MFLR" ? LR : CTR, 1, 64}));
  } else if (Is({"MTCTR", "MTLR"})) {
    write({Op == "MTLR" ? LR : CTR, 1, 64}, In(0));
  } else if (Op == "MFSPR" && Imm(1) == 1) {
    write(At(0), read({XER, 1, 32}));
  } else if (Op == "MTSPR" && Imm(0) == 1) {
    write({XER, 1, 32}, In(1));
  } else if (Op == "MFCR") {
    write(At(0), read({CR, 32, 1}));
  } else if (Op == "MFOCRF") {
    Bits Word(64, Unknown);
    copy(In(1), &Word[At(1).First - CR]);
    write(At(0), Word);
  } else if (Is({"MTOCRF", "MTCRF"})) {
    for (unsigned Low = 0; Low != 32; Low += 4)
      if (Op == "MTCRF" ? Imm(0) >> Low / 4 & 1 : At(0).First == CR + Low)
        write({CR + Low, 4, 1}, Slice(In(1), Low, 4));
  } else if (Is({"XXMFACC", "XXMTACC"})) {
    write({At(0).First, 4, 128, Op == "XXMTACC"},
          read({At(0).First, 4, 128, Op == "XXMFACC"}));
  } else if (Op.starts_with("DMXXEXTFDMR512")) {
    write(At(0), Slice(In(2), 0, 256));
    write(At(1), Slice(In(2), 256, 256));
  } else if (Op.starts_with("DMXXINST") && Op.contains("DMR512")) {
    Bits Both = In(1);
    Both.append(In(2));
    write(At(0), Both);
  } else if (Bits Result = rotated(MI);
             !Result.empty() && !Op.ends_with("_rec")) {
    // A 32-bit processor leaves SPE's upper word alone.
    Place Whole{At(0).First, 1, 64};
    if (!W.MF.getTarget().getTargetTriple().isPPC64() &&
        !W.hasFeature("64bitregs"))
      copy(Slice(read(Whole), 32, 32), &Result[32]);
    write(Whole, Result);
  } else {
    return UnknownInstr;
  }
  return {};
}

} // namespace refold::check::ppc
