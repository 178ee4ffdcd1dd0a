// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//   STD killed $x3, 0, %stack.0 :: (store (s64) into %stack.0)
//   $x3 = LD 0, %stack.0 :: (load (s64) from %stack.0)
//
// Even an indexed opcode is written as offset and slot: frame lowering rewrites
// it, and PowerPC's other hooks recognise a spill in this shape only.

#include "PowerPC/Spills.h"
#include "PowerPC/Names.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/IR/DiagnosticInfo.h"

using namespace llvm;

namespace refold::ppc {
namespace {

enum Generation { Any, Power9, Power10, Future };

struct Row {
  Class Registers;
  Generation Since;
  Op Store, Load;
};

} // namespace

// The first row that the subtarget has, and whose class includes the spilled
// one, wins. VRRC is part of VSRC, and with VSX it must use the same opcodes:
// one slot may serve both, and on little-endian the two families disagree about
// the order of doublewords.
// clang-format off
static constexpr Row Rows[] = {
  {Class::G8RC,         Any,     Op::STD,            Op::LD},
  {Class::G8RC_NOX0,    Any,     Op::STD,            Op::LD},
  {Class::GPRC,         Any,     Op::STW,            Op::LWZ},
  {Class::GPRC_NOR0,    Any,     Op::STW,            Op::LWZ},
  {Class::F8RC,         Any,     Op::STFD,           Op::LFD},
  {Class::F4RC,         Any,     Op::STFS,           Op::LFS},
  {Class::SPERC,        Any,     Op::EVSTDD,         Op::EVLDD},
  {Class::CRRC,         Any,     Op::SPILL_CR,       Op::RESTORE_CR},
  {Class::CRBITRC,      Any,     Op::SPILL_CRBIT,    Op::RESTORE_CRBIT},
  {Class::VSRC,         Power9,  Op::STXV,           Op::LXV},
  {Class::VSRC,         Any,     Op::STXVD2X,        Op::LXVD2X},
  {Class::VSFRC,        Power9,  Op::DFSTOREf64,     Op::DFLOADf64},
  {Class::VSFRC,        Any,     Op::STXSDX,         Op::LXSDX},
  {Class::VSSRC,        Power9,  Op::DFSTOREf32,     Op::DFLOADf32},
  {Class::VSSRC,        Any,     Op::STXSSPX,        Op::LXSSPX},
  {Class::SPILLTOVSRRC, Any,     Op::SPILLTOVSR_ST,  Op::SPILLTOVSR_LD},
  {Class::G8pRC,        Any,     Op::SPILL_QUADWORD, Op::RESTORE_QUADWORD},
  {Class::VSRpRC,       Power10, Op::STXVP,          Op::LXVP},
  {Class::ACCRC,        Power10, Op::SPILL_ACC,      Op::RESTORE_ACC},
  {Class::UACCRC,       Power10, Op::SPILL_UACC,     Op::RESTORE_UACC},
  {Class::WACCRC,       Future,  Op::SPILL_WACC,     Op::RESTORE_WACC},
  {Class::DMRRC,        Future,  Op::SPILL_DMR,      Op::RESTORE_DMR},
  {Class::DMRpRC,       Future,  Op::SPILL_DMRP,     Op::RESTORE_DMRP},
};
static constexpr Row AltivecWithoutVSX =
  {Class::VRRC,         Any,     Op::STVX,           Op::LVX};
// clang-format on

static Generation generationOf(const TargetSubtargetInfo &STI) {
  const Names &N = names();
  if (N.has(STI, Feature::Future))
    return Future;
  if (N.has(STI, Feature::Power10) || N.has(STI, Feature::PairedMemory))
    return Power10;
  return N.has(STI, Feature::Power9Vector) ? Power9 : Any;
}

/// Null, after reporting an error, if there is none.
static const Row *findRow(const MachineFunction &MF,
                          const TargetRegisterClass &RC) {
  const Names &N = names();
  const TargetSubtargetInfo &STI = MF.getSubtarget();
  Generation Own = generationOf(STI);
  auto Fits = [&](const Row &R) {
    if (R.Registers == Class::SPERC &&
        (Own != Any || !N.has(STI, Feature::SPE)))
      return false;
    return R.Since <= Own && N.regClass(R.Registers).hasSubClassEq(&RC) &&
           N.has(R.Store);
  };
  if (!N.has(STI, Feature::VSX) && Fits(AltivecWithoutVSX))
    return &AltivecWithoutVSX;
  if (const Row *Found = find_if(Rows, Fits); Found != std::end(Rows))
    return Found;

  const Function &F = MF.getFunction();
  F.getContext().diagnose(DiagnosticInfoUnsupported(
      F, "cannot keep a register of class " +
             StringRef(STI.getRegisterInfo()->getRegClassName(&RC)).lower() +
             " in a stack slot: the subtarget has no instruction for it"));
  return nullptr;
}

static void addSlot(const MachineInstrBuilder &Access, int Slot,
                    MachineMemOperand::Flags Direction) {
  MachineFunction &MF = *Access->getMF();
  const MachineFrameInfo &Frame = MF.getFrameInfo();
  Access.addImm(0).addFrameIndex(Slot).addMemOperand(MF.getMachineMemOperand(
      MachinePointerInfo::getFixedStack(MF, Slot), Direction,
      Frame.getObjectSize(Slot), Frame.getObjectAlign(Slot)));
}

bool emitSpill(MachineBasicBlock &MBB, MachineBasicBlock::iterator At,
               Register Src, bool Kill, int Slot,
               const TargetRegisterClass &RC) {
  const MachineFunction &MF = *MBB.getParent();
  const Row *R = findRow(MF, RC);
  MachineInstrBuilder Store =
      BuildMI(MBB, At, DebugLoc(),
              MF.getSubtarget().getInstrInfo()->get(R ? names().opcode(R->Store)
                                                      : +TargetOpcode::KILL))
          .addReg(Src, getKillRegState(Kill));
  if (R)
    addSlot(Store, Slot, MachineMemOperand::MOStore);
  return R != nullptr;
}

bool emitReload(MachineBasicBlock &MBB, MachineBasicBlock::iterator At,
                Register Dest, int Slot, const TargetRegisterClass &RC) {
  const MachineFunction &MF = *MBB.getParent();
  const Row *R = findRow(MF, RC);
  MachineInstrBuilder Load =
      BuildMI(MBB, At, At == MBB.end() ? DebugLoc() : At->getDebugLoc(),
              MF.getSubtarget().getInstrInfo()->get(
                  R ? names().opcode(R->Load) : +TargetOpcode::IMPLICIT_DEF),
              Dest);
  if (R)
    addSlot(Load, Slot, MachineMemOperand::MOLoad);
  return R != nullptr;
}

} // namespace refold::ppc
