// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//   $r3 = COPY killed $cr2     =>     $r3 = MFOCRF killed $cr2
//                                     $r3 = RLWINM killed $r3, 12, 28, 31
//
// The first row of the table that fits the two registers and the subtarget
// gives the sequence. With no such row the copy is an error.

#include "PowerPC/Copies.h"
#include "PowerPC/CopySequences.h"
#include "llvm/CodeGen/MachineFunction.h"

using namespace llvm;

namespace refold::ppc {
namespace {

/// Disjoint sets of registers, as bits so that a row can name several.
enum Kind : unsigned {
  R = 1 << 0,        ///< r0-r31, 32 bits
  X = 1 << 1,        ///< the same, 64 bits
  F = 1 << 2,        ///< f0-f31: doubleword 0 of vs0-vs31
  V = 1 << 3,        ///< v0-v31, which are vs32-vs63
  VSL = 1 << 4,      ///< vs0-vs31
  VF = 1 << 5,       ///< doubleword 0 of v0-v31
  Field = 1 << 6,    ///< cr0-cr7
  Bit = 1 << 7,      ///< one bit of a field
  S = 1 << 8,        ///< SPE's 64-bit view of r0-r31
  Zero = 1 << 9,     ///< r0 where it reads as zero, in either width
  Carry = 1 << 10,   ///< XER
  CTR = 1 << 11,     ///< the count register, 32 bits
  CTR8 = 1 << 12,    ///< the same, 64 bits
  LR = 1 << 13,      ///< the link register, 32 bits
  LR8 = 1 << 14,     ///< the same, 64 bits
  VRSave = 1 << 15,  ///< VRSAVE
  XPair = 1 << 16,   ///< an even x and the next
  FPair = 1 << 17,   ///< an even f and the next
  VSPair = 1 << 18,  ///< an even vs and the next
  Acc = 1 << 19,     ///< four vs, primed as an MMA accumulator or not
  Wacc = 1 << 20,    ///< half of a dense-math register
  DMR = 1 << 21,     ///< a dense-math register
  DMRPair = 1 << 22, ///< an even one and the next
  Vector = V | VSL,
  Scalar = F | VF,
};

struct Row {
  unsigned Dest, Src;
  void (Copy::*Sequence)(Op);
  Op Opcode;
  std::optional<Feature> Needs = std::nullopt;
};

} // namespace

// clang-format off
static constexpr Row Rows[] = {
  // General registers.
  {R,       R,       &Copy::twice,       Op::OR},
  {X,       X,       &Copy::twice,       Op::OR8},
  {R,       X,       &Copy::lowWord,     Op::OR},
  {X,       R,       &Copy::zeroExtend,  Op::RLDICL_32_64},
  {R,       Zero,    &Copy::zero,        Op::LI},
  {X,       Zero,    &Copy::zero,        Op::LI8},
  {XPair,   XPair,   &Copy::each,        Op::OR8},

  // Floating point and vectors. A scalar is doubleword 0 of a vector.
  {F,       F,       &Copy::once,        Op::FMR},
  {V,       V,       &Copy::twice,       Op::VOR,       Feature::Altivec},
  {Vector,  Vector,  &Copy::twice,       Op::XXLOR,     Feature::VSX},
  {Scalar,  Scalar,  &Copy::twice,       Op::XSCPSGNDP, Feature::Power9Vector},
  {Scalar,  Scalar,  &Copy::twice,       Op::XXLORf,    Feature::VSX},
  {Scalar,  Vector,  &Copy::widened,     Op::XXLOR,     Feature::VSX},
  {Vector,  Scalar,  &Copy::widened,     Op::XXLOR,     Feature::VSX},
  {FPair,   FPair,   &Copy::each,        Op::FMR},
  {VSPair,  VSPair,  &Copy::each,        Op::XXLOR,     Feature::VSX},

  // Direct moves keep the bits. A word is the low half of doubleword 0.
  {Scalar | Vector, X, &Copy::narrowed,  Op::MTVSRD,    Feature::DirectMove},
  {Scalar | Vector, R, &Copy::narrowed,  Op::MTVSRWZ,   Feature::DirectMove},
  {X, Scalar | Vector, &Copy::narrowed,  Op::MFVSRD,    Feature::DirectMove},
  {R, Scalar | Vector, &Copy::narrowed,  Op::MFVSRWZ,   Feature::DirectMove},

  // The condition register. A general register holds a field in its low four
  // bits, lt highest, and a bit in its lowest.
  {Field,   Field,   &Copy::once,        Op::MCRF},
  {Bit,     Bit,     &Copy::twice,       Op::CROR},
  {R,       Field,   &Copy::fromField,   Op::RLWINM},
  {X,       Field,   &Copy::fromField,   Op::RLWINM8},
  {R,       Bit,     &Copy::fromBit,     Op::RLWINM},
  {X,       Bit,     &Copy::fromBit,     Op::RLWINM8},
  {Field,   R | X,   &Copy::toField,     Op::RLWINM},
  {Bit,     R | X,   &Copy::toBit,       Op::RLWIMI},

  // Special registers.
  {R,       Carry,   &Copy::fromCarry,   Op::MFSPR},
  {X,       Carry,   &Copy::fromCarry,   Op::MFSPR8},
  {Carry,   R,       &Copy::toCarry,     Op::MTSPR},
  {Carry,   X,       &Copy::toCarry,     Op::MTSPR8},
  {R,       CTR,     &Copy::fromImplied, Op::MFCTR},
  {X,       CTR8,    &Copy::fromImplied, Op::MFCTR8},
  {CTR,     R,       &Copy::toImplied,   Op::MTCTR},
  {CTR8,    X,       &Copy::toImplied,   Op::MTCTR8},
  {R,       LR,      &Copy::fromImplied, Op::MFLR},
  {X,       LR8,     &Copy::fromImplied, Op::MFLR8},
  {LR,      R,       &Copy::toImplied,   Op::MTLR},
  {LR8,     X,       &Copy::toImplied,   Op::MTLR8},
  {R,       VRSave,  &Copy::once,        Op::MFVRSAVEv, Feature::Altivec},
  {VRSave,  R,       &Copy::once,        Op::MTVRSAVEv, Feature::Altivec},

  // SPE keeps a float in r and a double in s, so these two convert.
  {R,       S,       &Copy::once,        Op::EFSCFD,    Feature::SPE},
  {S,       R,       &Copy::once,        Op::EFDCFS,    Feature::SPE},
  {S,       S,       &Copy::twice,       Op::EVOR,      Feature::SPE},

  // Matrix registers.
  {Acc,     Acc,     &Copy::accumulator, Op::XXLOR,     Feature::MMA},
  {Wacc,    Wacc,    &Copy::wideAccumulator, Op::DMXXINSTDMR512,
                                                        Feature::Future},
  {DMR,     DMR,     &Copy::once,        Op::DMMR,      Feature::Future},
  {DMRPair, DMRPair, &Copy::each,        Op::DMMR,      Feature::Future},
};

/// The first class that holds a register gives its kind.
static constexpr std::pair<Class, Kind> Kinds[] = {
  {Class::G8RC, X},          {Class::GPRC, R},
  {Class::F8RC, F},          {Class::VRRC, V},
  {Class::VSLRC, VSL},       {Class::VFRC, VF},
  {Class::CRRC, Field},      {Class::CRBITRC, Bit},
  {Class::GPRC_NOR0, Zero},  {Class::G8RC_NOX0, Zero},
  {Class::SPERC, S},         {Class::CARRYRC, Carry},
  {Class::CTRRC, CTR},       {Class::CTRRC8, CTR8},
  {Class::LRRC, LR},         {Class::LR8RC, LR8},
  {Class::VRSAVERC, VRSave}, {Class::G8pRC, XPair},
  {Class::FpRC, FPair},      {Class::VSRpRC, VSPair},
  {Class::ACCRC, Acc},       {Class::UACCRC, Acc},
  {Class::WACCRC, Wacc},     {Class::WACC_HIRC, Wacc},
  {Class::DMRRC, DMR},       {Class::DMRpRC, DMRPair},
};
// clang-format on

static unsigned kindOf(MCRegister Reg) {
  const Names &N = names();
  for (auto [C, K] : Kinds)
    if (N.regClass(C).contains(Reg))
      return K;
  return 0;
}

static void expand(Copy &C, const MachineFunction &MF, unsigned DestKind,
                   unsigned SrcKind) {
  const Names &N = names();
  const TargetSubtargetInfo &STI = MF.getSubtarget();
  // SPE takes the place of the floating-point unit, and of its encodings.
  if ((DestKind | SrcKind) & (F | FPair) && N.has(STI, Feature::SPE))
    return C.fail("SPE has no floating-point registers");
  if ((DestKind | SrcKind) & (X | XPair) && !hasWideRegisters(MF))
    return C.fail("the subtarget has no 64-bit registers");

  std::optional<Feature> Lacking;
  for (const Row &Way : Rows) {
    if (!(Way.Dest & DestKind) || !(Way.Src & SrcKind))
      continue;
    if (!Way.Needs || N.has(STI, *Way.Needs))
      return (C.*Way.Sequence)(Way.Opcode);
    Lacking = Way.Needs;
  }
  if (Lacking)
    return C.fail("that needs the feature '" + Names::spelling(*Lacking) + "'");
  C.fail("no instruction moves one to the other");
}

bool emitCopy(MachineBasicBlock &MBB, MachineBasicBlock::iterator At,
              const DebugLoc &DL, MCRegister Dest, MCRegister Src,
              bool KillSrc) {
  Copy C(MBB, At, DL, Dest, Src, KillSrc);
  expand(C, *MBB.getParent(), kindOf(Dest), kindOf(Src));
  return !C.Failed;
}

} // namespace refold::ppc
