// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "TwoAddress/Liveness.h"
#include "Machine/RegisterFlags.h"
#include "llvm/CodeGen/LiveIntervals.h"
#include "llvm/CodeGen/LiveVariables.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

using namespace llvm;

namespace refold::twoaddr {

Liveness::Liveness(MachineFunction &MF, const TwoAddressAnalyses &Analyses)
    : MF(MF), MRI(MF.getRegInfo()), Known(Analyses) {
  if (Known.Intervals)
    flagKillsFromIntervals();
}

void Liveness::flagKillsFromIntervals() {
  for (unsigned I = 0, E = MRI.getNumVirtRegs(); I != E; ++I) {
    Register Reg = Register::index2VirtReg(I);
    if (!Known.Intervals->hasInterval(Reg))
      continue;
    MRI.clearKillFlags(Reg);
    const LiveInterval &Interval = Known.Intervals->getInterval(Reg);
    for (const LiveRange::Segment &Segment : Interval)
      if (MachineInstr *Last =
              Known.Indexes->getInstructionFromIndex(Segment.end))
        if (!Segment.end.isBlock() && !Segment.end.isDead() &&
            !Interval.liveAt(Segment.end))
          markKilled(*Last, Reg, *MRI.getTargetRegisterInfo());
  }
}

bool Liveness::livesThrough(Register Reg, const MachineBasicBlock &MBB) const {
  if (Known.Variables)
    return Known.Variables->getVarInfo(Reg).AliveBlocks.test(MBB.getNumber());
  if (!Known.Intervals)
    return true;
  if (!Known.Intervals->hasInterval(Reg))
    return false;
  auto [Top, Bottom] = Known.Indexes->getMBBRange(&MBB);
  const LiveRange::Segment *Segment =
      Known.Intervals->getInterval(Reg).getSegmentContaining(Top);
  return Segment && Segment->end >= Bottom;
}

void Liveness::inserted(MachineInstr &MI) {
  if (Known.Intervals)
    Known.Indexes->insertMachineInstrInMaps(MI);
  changed(MI);
}

void Liveness::insertedForTie(MachineInstr &Copy, MachineInstr &Tied) {
  const MachineOperand &Source = Copy.getOperand(1);
  if (Known.Intervals)
    return inserted(Copy);
  if (!Known.Variables || !Source.isKill() || !Source.getReg().isVirtual())
    return;
  auto &Kills = Known.Variables->getVarInfo(Source.getReg()).Kills;
  if (Kills.size() == 1)
    std::replace(Kills.begin(), Kills.end(), &Tied, &Copy);
  else
    changed(Source.getReg());
}

void Liveness::removed(MachineInstr &MI) {
  if (Known.Intervals)
    Known.Indexes->removeMachineInstrFromMaps(MI);
  changed(MI);
}

void Liveness::changed(const MachineInstr &MI) {
  if (!knowsAllKills())
    return;
  for (const MachineOperand &MO : MI.operands())
    // LiveVariables records only the instructions where a value ends.
    if (MO.isReg() && (Known.Intervals || MO.isKill() || MO.isDead()))
      changed(MO.getReg());
}

void Liveness::changed(Register Reg) {
  if (Reg.isVirtual()) {
    unsigned Index = Reg.virtRegIndex();
    if (Index >= Stale.size())
      Stale.resize(MRI.getNumVirtRegs());
    Stale.set(Index);
  } else if (Reg && Known.Intervals) {
    for (MCRegUnit Unit : MRI.getTargetRegisterInfo()->regunits(Reg))
      PhysicalRangeStale |= Known.Intervals->getCachedRegUnit(Unit) != nullptr;
  }
}

void Liveness::lostRead(Register Reg) {
  changed(Reg);
  if (Known.Variables && MRI.hasOneDef(Reg))
    Known.Variables->recomputeForSingleDefVirtReg(Reg);
}

void Liveness::merged(Register From, Register Into) {
  changed(From);
  changed(Into);
  if (!Known.Variables)
    return;
  SparseBitVector<> Blocks;
  std::swap(Blocks, Known.Variables->getVarInfo(From).AliveBlocks);
  Known.Variables->getVarInfo(Into).AliveBlocks |= Blocks;
}

void Liveness::listKills(Register Reg) {
  std::vector<MachineInstr *> &Kills = Known.Variables->getVarInfo(Reg).Kills;
  Kills.clear();
  for (MachineOperand &MO : MRI.reg_nodbg_operands(Reg)) {
    if (!MO.isKill() && !MO.isDead())
      continue;
    MachineInstr *MI = MO.getParent();
    if (!MI->isBundledWithPred() && (Kills.empty() || Kills.back() != MI))
      Kills.push_back(MI);
  }
}

void Liveness::commitIntervals() {
  // The range of a live-in physical register cannot be computed on its own.
  if (PhysicalRangeStale) {
    Known.Intervals->reanalyze(MF);
    return;
  }
  for (unsigned Index : Stale.set_bits()) {
    Register Reg = Register::index2VirtReg(Index);
    if (Known.Intervals->hasInterval(Reg))
      Known.Intervals->removeInterval(Reg);
    if (!MRI.reg_nodbg_empty(Reg))
      Known.Intervals->createAndComputeVirtRegInterval(Reg);
  }
  // Passes that work with intervals do not maintain kill flags.
  for (unsigned I = 0, E = MRI.getNumVirtRegs(); I != E; ++I)
    MRI.clearKillFlags(Register::index2VirtReg(I));
}

void Liveness::commit() {
  if (Known.Variables)
    for (unsigned Index : Stale.set_bits())
      listKills(Register::index2VirtReg(Index));
  if (Known.Intervals)
    commitIntervals();
  else if (Known.Indexes)
    Known.Indexes->reanalyze(MF);
}

} // namespace refold::twoaddr
