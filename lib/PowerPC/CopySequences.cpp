// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The ISA numbers bits from the most significant. Condition bit b of field n is
// bit 4n+b of a word, and that is also the bit register's encoding.

#include "PowerPC/CopySequences.h"
#include "Support/StockOptions.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace refold::ppc {

/// XER's number among the special-purpose registers.
static constexpr unsigned XER = 1;

bool hasWideRegisters(const MachineFunction &MF) {
  return MF.getTarget().getTargetTriple().isPPC64() ||
         names().has(MF.getSubtarget(), Feature::WideRegisters);
}

Copy::Copy(MachineBasicBlock &MBB, MachineBasicBlock::iterator At,
           const DebugLoc &DL, MCRegister Dest, MCRegister Src, bool Kill)
    : MBB(MBB), At(At), DL(DL), Dest(Dest), Src(Src), Kill(Kill),
      STI(MBB.getParent()->getSubtarget()), TRI(*STI.getRegisterInfo()),
      N(names()) {}

MachineInstrBuilder Copy::build(Op O) {
  return BuildMI(MBB, At, DL, STI.getInstrInfo()->get(N.opcode(O)));
}

MachineInstrBuilder Copy::build(Op O, MCRegister Def) {
  return build(O).addDef(Def);
}

MachineInstrBuilder Copy::buildKill() {
  return BuildMI(MBB, At, DL, STI.getInstrInfo()->get(TargetOpcode::KILL),
                 Dest);
}

void Copy::fail(const Twine &Why) {
  Failed = true;
  const Function &F = MBB.getParent()->getFunction();
  auto Name = [&](MCRegister R) { return StringRef(TRI.getName(R)).lower(); };
  F.getContext().diagnose(DiagnosticInfoUnsupported(
      F, "cannot copy " + Name(Src) + " to " + Name(Dest) + ": " + Why, DL));
  // The host goes on to look for more errors, so leave valid code.
  buildKill().addReg(Src, getKillRegState(Kill));
}

Copy::Registers Copy::parts(MCRegister Reg,
                            const TargetRegisterClass &RC) const {
  Registers Found;
  for (MCPhysReg Part : TRI.subregs(Reg))
    if (RC.contains(Part))
      Found.push_back(Part);
  return Found;
}

MCRegister Copy::whole(MCRegister Reg, Class C) const {
  for (MCPhysReg Super : TRI.superregs_inclusive(Reg))
    if (is(Super, C))
      return Super;
  llvm_unreachable("the table's row does not fit this register");
}

MCRegister Copy::asWord(MCRegister Reg) const {
  return is(Reg, Class::GPRC) ? Reg : parts(Reg, N.regClass(Class::GPRC))[0];
}

LiveRegUnits Copy::liveHere() const {
  const MachineFunction &MF = *MBB.getParent();
  LiveRegUnits Live(TRI);
  if (!MF.getRegInfo().tracksLiveness()) {
    Live.addUnits(BitVector(TRI.getNumRegUnits(), true));
    return Live;
  }
  Live.addLiveOuts(MBB);
  for (MachineInstr &MI : reverse(make_range(At, MBB.end())))
    if (!MI.isDebugInstr())
      Live.stepBackward(MI);
  // Until there is a prologue, nothing has saved the caller's registers.
  if (!MF.getFrameInfo().isCalleeSavedInfoValid())
    for (const MCPhysReg *R = MF.getRegInfo().getCalleeSavedRegs(); *R; ++R)
      Live.addReg(*R);
  return Live;
}

Copy::Registers Copy::spare(Class C, const LiveRegUnits *Live) const {
  const MachineRegisterInfo &MRI = MBB.getParent()->getRegInfo();
  Registers Found;
  for (MCPhysReg Reg : N.regClass(C))
    if ((!Live || Live->available(Reg)) && !TRI.regsOverlap(Reg, Src) &&
        !TRI.regsOverlap(Reg, Dest) &&
        none_of(TRI.subregs_inclusive(Reg),
                [&](MCPhysReg Part) { return MRI.isReserved(Part); }))
      Found.push_back(Reg);
  return Found;
}

MCRegister Copy::spareGPR(const LiveRegUnits &Live) {
  if (Registers Free = spare(Class::GPRC, &Live); !Free.empty())
    return Free[0];
  fail("that needs a free general register");
  return {};
}

void Copy::once(Op O) { build(O, Dest).addReg(Src, getKillRegState(Kill)); }

void Copy::twice(Op O) {
  build(O, Dest).addReg(Src).addReg(Src, getKillRegState(Kill));
}

void Copy::each(Op O) {
  const MCInstrDesc &Desc = STI.getInstrInfo()->get(N.opcode(O));
  const TargetRegisterClass &RC = *TRI.getRegClass(Desc.operands()[0].RegClass);
  // Groups are aligned, so two are the same registers or share none.
  for (auto [To, From] : zip_equal(parts(Dest, RC), parts(Src, RC))) {
    Copy Part(MBB, At, DL, To, From, Kill);
    Desc.getNumOperands() == 2 ? Part.once(O) : Part.twice(O);
  }
}

void Copy::widened(Op O) {
  static const cl::opt<bool> *const Forbidden =
      stockOption<bool>("crash-on-ppc-vsx-self-copy");
  MCRegister To = whole(Dest, Class::VSRC), From = whole(Src, Class::VSRC);
  if (To == From && Forbidden && *Forbidden)
    return fail("-crash-on-ppc-vsx-self-copy forbids it");
  Copy(MBB, At, DL, To, From, Kill).twice(O);
}

void Copy::narrowed(Op O) {
  auto Scalar = [&](MCRegister Reg) {
    return is(Reg, Class::VSRC) ? parts(Reg, N.regClass(Class::VSFRC))[0] : Reg;
  };
  MachineInstrBuilder Move = build(O, Scalar(Dest));
  if (Scalar(Src) != Src)
    Move.addReg(Scalar(Src))
        .addReg(Src, RegState::Implicit | getKillRegState(Kill));
  else
    Move.addReg(Src, getKillRegState(Kill));
  if (Scalar(Dest) != Dest)
    Move.addReg(Dest, RegState::ImplicitDefine);
}

void Copy::zero(Op O) { build(O, Dest).addImm(0); }

void Copy::zeroExtend(Op O) {
  build(O, Dest).addReg(Src, getKillRegState(Kill)).addImm(0).addImm(32);
}

void Copy::lowWord(Op O) {
  // `or n,n,n` is no idle move: for some n it sets the thread's priority.
  MachineInstrBuilder Move =
      asWord(Src) == Dest ? buildKill() : build(O, Dest).addReg(asWord(Src));
  Move.addReg(asWord(Src))
      .addReg(Src, RegState::Implicit | getKillRegState(Kill));
}

void Copy::fromImplied(Op O) {
  MachineInstr *Move = build(O, Dest);
  if (Kill)
    Move->addRegisterKilled(Src, &TRI);
}

void Copy::toImplied(Op O) { build(O).addReg(Src, getKillRegState(Kill)); }

void Copy::fromCarry(Op O) {
  build(O, Dest).addImm(XER).addReg(Src,
                                    RegState::Implicit | getKillRegState(Kill));
}

void Copy::toCarry(Op O) {
  build(O)
      .addImm(XER)
      .addReg(Src, getKillRegState(Kill))
      .addReg(Dest, RegState::ImplicitDefine);
}

/// Leaves \p Field at its own place in \p To. The other bits are unspecified.
MachineInstrBuilder Copy::readField(MCRegister To, MCRegister Field,
                                    bool KillField) {
  bool Wide = is(To, Class::G8RC);
  if (N.has(STI, Feature::OneFieldMoves))
    return build(Wide ? Op::MFOCRF8 : Op::MFOCRF, To)
        .addReg(Field, getKillRegState(KillField));
  return build(Wide ? Op::MFCR8 : Op::MFCR, To)
      .addReg(Field, RegState::Implicit | getKillRegState(KillField));
}

/// Takes \p Field from its own place in \p From.
void Copy::writeField(MCRegister Field, MCRegister From, bool KillFrom) {
  bool Wide = is(From, Class::G8RC);
  if (N.has(STI, Feature::OneFieldMoves))
    build(Wide ? Op::MTOCRF8 : Op::MTOCRF, Field)
        .addReg(From, getKillRegState(KillFrom));
  else
    build(Wide ? Op::MTCRF8 : Op::MTCRF)
        .addImm(0x80 >> TRI.getEncodingValue(Field))
        .addReg(From, getKillRegState(KillFrom))
        .addReg(Field, RegState::ImplicitDefine);
}

/// Brings the \p Width bits that end at bit \p Last of Dest to its low end.
void Copy::extract(Op Rotate, unsigned Last, unsigned Width) {
  build(Rotate, Dest)
      .addReg(Dest, RegState::Kill)
      .addImm((Last + 1) % 32)
      .addImm(32 - Width)
      .addImm(31);
}

void Copy::fromField(Op O) {
  readField(Dest, Src, Kill);
  extract(O, 4 * TRI.getEncodingValue(Src) + 3, 4);
}

void Copy::fromBit(Op O) {
  readField(Dest, whole(Src, Class::CRRC), /*KillField=*/false)
      .addReg(Src, RegState::Implicit | getKillRegState(Kill));
  extract(O, TRI.getEncodingValue(Src), 1);
}

/// Rotates the whole register, so that no bit is lost. Negative is right.
void Copy::rotateSource(int Left) {
  Op O = is(Src, Class::G8RC)                 ? Op::RLDICL
         : hasWideRegisters(*MBB.getParent()) ? Op::RLDICL_32
                                              : Op::RLWINM;
  MachineInstrBuilder Rotate = build(O, Src).addReg(Src);
  if (O == Op::RLWINM)
    Rotate.addImm(Left & 31).addImm(0).addImm(31);
  else
    Rotate.addImm(Left & 63).addImm(0);
}

void Copy::toField(Op O) {
  int Left = 28 - 4 * TRI.getEncodingValue(Dest);
  if (Left == 0)
    return writeField(Dest, Src, Kill);

  // A signal handler relies on the reserved registers at every instruction.
  if (!MBB.getParent()->getRegInfo().isReserved(Src)) {
    rotateSource(Left);
    writeField(Dest, Src, Kill);
    if (!Kill)
      rotateSource(-Left);
    return;
  }
  if (MCRegister Free = spareGPR(liveHere())) {
    build(O, Free).addReg(asWord(Src)).addImm(Left).addImm(0).addImm(31);
    writeField(Dest, Free, /*KillFrom=*/true);
  }
}

void Copy::toBit(Op O) {
  LiveRegUnits Live = liveHere();
  MCRegister Free = spareGPR(Live);
  if (!Free)
    return;
  MCRegister Field = whole(Dest, Class::CRRC);
  unsigned Bit = TRI.getEncodingValue(Dest);
  readField(Free, Field, /*KillField=*/false)
      ->getOperand(1)
      .setIsUndef(Live.available(Field));
  build(O, Free)
      .addReg(Free, RegState::Kill)
      .addReg(asWord(Src))
      .addImm(31 - Bit)
      .addImm(Bit)
      .addImm(Bit)
      .addReg(Src, RegState::Implicit | getKillRegState(Kill));
  writeField(Field, Free, /*KillFrom=*/true);
}

/// While an accumulator is primed, its four vector registers hold nothing.
void Copy::accumulator(Op O) {
  bool InPlace = TRI.regsOverlap(Dest, Src);
  if (is(Src, Class::ACCRC))
    build(Op::XXMFACC, Src).addReg(Src, getKillRegState(Kill && InPlace));
  if (!InPlace)
    each(O);
  if (is(Dest, Class::ACCRC))
    build(Op::XXMTACC, Dest).addReg(Dest, getKillRegState(Kill && InPlace));
  if (is(Src, Class::ACCRC) && !Kill && !InPlace)
    build(Op::XXMTACC, Src).addReg(Src);
}

void Copy::unpack(MCRegister From, bool KillFrom, const Registers &Pairs) {
  build(is(From, Class::WACCRC) ? Op::DMXXEXTFDMR512 : Op::DMXXEXTFDMR512_HI,
        Pairs[0])
      .addDef(Pairs[1])
      .addReg(From, getKillRegState(KillFrom));
}

MachineInstrBuilder Copy::pack(MCRegister To, const Registers &Pairs) {
  return build(is(To, Class::WACCRC) ? Op::DMXXINSTDMR512
                                     : Op::DMXXINSTDMR512_HI,
               To)
      .addReg(Pairs[0], RegState::Kill)
      .addReg(Pairs[1], RegState::Kill);
}

/// The value passes through two vector pairs. If two are not free, the contents
/// of two wait in a third wide accumulator.
void Copy::wideAccumulator(Op O) {
  if (!N.has(O))
    return fail("this LLVM lacks the instruction");
  LiveRegUnits Live = liveHere();
  Registers Pairs = spare(Class::VSRpRC, &Live);
  MCRegister Parking;
  if (Pairs.size() < 2) {
    Registers Free = spare(Class::WACCRC, &Live);
    Free.append(spare(Class::WACC_HIRC, &Live));
    Pairs = spare(Class::VSRpRC, nullptr);
    if (Free.empty() || Pairs.size() < 2)
      return fail("that needs two free vector pairs or a free accumulator");
    Parking = Free[0];
    for (MachineOperand &Pair : pack(Parking, Pairs)->explicit_uses())
      Pair.setIsUndef(Live.available(Pair.getReg()));
  }
  unpack(Src, Kill, Pairs);
  pack(Dest, Pairs);
  if (Parking)
    unpack(Parking, /*KillFrom=*/true, Pairs);
}

} // namespace refold::ppc
