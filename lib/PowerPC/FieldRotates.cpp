// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//   mfocrf 3, 128                     mfocrf 3, 128
//   rlwinm 3, 3, 4, 28, 31      =>    rlwinm 3, 3, 3, 31, 31
//   rlwinm 3, 3, 31, 31, 31
//
// A copy from a condition field ends in a rotate, whose count is known only
// after register allocation. If all that read the copy rotate or mask it again,
// they can take their bits straight from where mfocrf left them.

#include "Check/PowerPC/Witness.h"
#include "PowerPC/Names.h"
#include "PowerPC/Rewrites.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"

using namespace llvm;

namespace refold::ppc {
namespace {

/// A word rotated left, then masked. The upper word is zero.
struct Selection {
  unsigned Left;
  uint32_t Mask;
};

struct Reader {
  MachineInstr *MI;
  Op Becomes;
  Selection Joined;
};

using Readers = SmallVector<Reader, 2>;

} // namespace

/// How far to look for readers; this keeps the pass linear.
static constexpr unsigned SearchLimit = 32;

static std::optional<Selection> wordRotate(const MachineInstr &MI) {
  unsigned Begin = MI.getOperand(3).getImm(), End = MI.getOperand(4).getImm();
  // A mask that wraps is not one run of bits.
  if (Begin > End)
    return std::nullopt;
  return Selection{static_cast<unsigned>(MI.getOperand(2).getImm()),
                   (~0U >> Begin) & (~0U << (31 - End))};
}

/// What \p MI does to a value that has bits only under \p Present.
static std::optional<Selection> selectionOf(const MachineInstr &MI,
                                            uint32_t Present) {
  switch (names().op(MI)) {
  case Op::RLWINM:
  case Op::RLWINM8:
  case Op::RLWINM_rec:
  case Op::RLWINM8_rec:
    return wordRotate(MI);
  case Op::ANDI_rec:
  case Op::ANDI8_rec:
    if (!MI.getOperand(2).isImm())
      return std::nullopt;
    return Selection{0, static_cast<uint16_t>(MI.getOperand(2).getImm())};
  case Op::RLDICL:
  case Op::RLDICL_32:
  case Op::RLDICL_32_64: {
    unsigned Left = MI.getOperand(2).getImm();
    uint64_t Kept =
        rotl<uint64_t>(Present, Left) & (~0ULL >> MI.getOperand(3).getImm());
    if (!require(isUInt<32>(Kept), "bits reach the upper word"))
      return std::nullopt;
    return Selection{Left % 32, static_cast<uint32_t>(Kept)};
  }
  default:
    return std::nullopt;
  }
}

static std::optional<Reader> join(Selection First, MachineInstr &MI) {
  std::optional<Selection> Second = selectionOf(MI, First.Mask);
  if (!Second)
    return std::nullopt;
  Selection Joined{(First.Left + Second->Left) % 32,
                   rotl(First.Mask, Second->Left) & Second->Mask};
  if (!require(isShiftedMask_32(Joined.Mask), "no one mask selects the bits"))
    return std::nullopt;
  bool Wide = names().regClass(Class::G8RC).contains(MI.getOperand(0).getReg());
  if (MI.getDesc().implicit_defs().empty())
    return Reader{&MI, Wide ? Op::RLWINM8 : Op::RLWINM, Joined};
  return Reader{&MI, Wide ? Op::RLWINM8_rec : Op::RLWINM_rec, Joined};
}

/// \p Rotate, in place, directly follows a move from the condition register.
/// Returns all that read its result, or nothing if one cannot do without it.
static Readers match(MachineInstr &Rotate) {
  MachineBasicBlock &MBB = *Rotate.getParent();
  const TargetRegisterInfo *TRI =
      MBB.getParent()->getSubtarget().getRegisterInfo();
  Register Reg = Rotate.getOperand(0).getReg();
  std::optional<Selection> First = wordRotate(Rotate);
  if (!First)
    return {};

  Readers Found;
  unsigned Budget = SearchLimit;
  for (MachineInstr &MI :
       make_range(std::next(Rotate.getIterator()), MBB.instr_end())) {
    if (MI.isDebugInstr())
      continue;
    if (any_of(MI.all_uses(), [&](const MachineOperand &Use) {
          return Use.getReg() && TRI->regsOverlap(Use.getReg(), Reg);
        })) {
      std::optional<Reader> Joined = join(*First, MI);
      if (!Joined || !TRI->regsOverlap(MI.getOperand(1).getReg(), Reg)) {
        trace::declined("a reader cannot do without the rotate");
        return {};
      }
      Found.push_back(*Joined);
    }
    if (declineIf(MI.isCall() || MI.isInlineAsm() || MI.isTerminator(),
                  "code outside the block may read the register"))
      break;
    if (MI.killsRegister(Reg, TRI) || MI.modifiesRegister(Reg, TRI))
      return Found;
    if (--Budget == 0)
      break;
  }
  return {};
}

/// The register keeps the unrotated bits until it is written, even once dead.
static void forgetLocations(MachineInstr &Rotate) {
  const TargetRegisterInfo *TRI =
      Rotate.getMF()->getSubtarget().getRegisterInfo();
  Register Reg = Rotate.getOperand(0).getReg();
  for (MachineInstr &MI : make_range(std::next(Rotate.getIterator()),
                                     Rotate.getParent()->instr_end())) {
    if (MI.modifiesRegister(Reg, TRI))
      break;
    if (MI.isDebugValue() && MI.readsRegister(Reg, TRI))
      MI.setDebugValueUndef();
  }
}

/// Puts what \p R becomes just before it.
static MachineInstr *insertJoined(const Reader &R) {
  MachineInstr &Old = *R.MI;
  const TargetSubtargetInfo &STI = Old.getMF()->getSubtarget();
  // The operand must be as wide as the result.
  MachineOperand Source = Old.getOperand(1);
  if (names().op(Old) == Op::RLDICL_32_64)
    for (MCPhysReg Super : STI.getRegisterInfo()->superregs(Source.getReg()))
      if (names().regClass(Class::G8RC).contains(Super))
        Source = MachineOperand::CreateReg(Super, /*isDef=*/false,
                                           /*isImp=*/false, Source.isKill());

  MachineFunction &MF = *Old.getMF();
  MachineInstrBuilder New(
      MF,
      MF.CreateMachineInstr(STI.getInstrInfo()->get(names().opcode(R.Becomes)),
                            Old.getDebugLoc(), /*NoImplicit=*/true));
  New.add(Old.getOperand(0))
      .add(Source)
      .addImm(R.Joined.Left)
      .addImm(countl_zero(R.Joined.Mask))
      .addImm(31 - countr_zero(R.Joined.Mask))
      .copyImplicitOps(Old);
  Old.getParent()->insert(Old, New);
  return New;
}

static bool isFieldMove(const MachineInstr &MI) {
  Op O = names().op(MI);
  return O == Op::MFOCRF || O == Op::MFOCRF8 || O == Op::MFCR || O == Op::MFCR8;
}

static bool rotatesInPlace(const MachineInstr &MI, Register Reg) {
  Op O = names().op(MI);
  return (O == Op::RLWINM || O == Op::RLWINM8) &&
         MI.getOperand(0).getReg() == Reg && MI.getOperand(1).getReg() == Reg;
}

bool joinFieldRotates(MachineFunction &MF, RuleGate &Gate) {
  bool Changed = false;
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &Move : MBB) {
      if (!isFieldMove(Move))
        continue;
      auto Rotate = next_nodbg(Move.getIterator(), MBB.instr_end());
      if (Rotate == MBB.instr_end() ||
          !rotatesInPlace(*Rotate, Move.getOperand(0).getReg()))
        continue;
      Gate.consider(Rule::PPCCRRotate, *Rotate);
      Readers Found = match(*Rotate);
      if (Found.empty() || !Gate.admit(Rule::PPCCRRotate, *Rotate))
        continue;
      SmallVector<MachineInstr *, 4> Old = {&*Rotate}, New;
      for (const Reader &R : Found) {
        Old.push_back(R.MI);
        New.push_back(insertJoined(R));
      }
      if (options().Verify)
        check::ppc::Witness{Rule::PPCCRRotate, MF, Old, New}.verifyRotates();
      forgetLocations(*Rotate);
      Move.copyImplicitOps(MF, *Rotate);
      for (MachineInstr *MI : Old)
        MI->eraseFromParent();
      Changed = true;
    }
  return Changed;
}

} // namespace refold::ppc
