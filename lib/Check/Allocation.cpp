// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Walks the code backwards, and notes for each register unit whose value it
// must hold. LiveIntervals, which the pass relies on, has no say.

#include "Check/Allocation.h"
#include "Check/Report.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/IR/Function.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace refold::check {

namespace {

/// A unit has two claims: the allocator lets a virtual register share with the
/// physical one that it is a copy of.
struct Claim {
  unsigned Unit;
  Register Owner;
};
using Claims = SmallVector<Claim, 8>;

class AllocationChecker {
public:
  AllocationChecker(const MachineFunction &MF, const VirtRegMap &VRM,
                    ArrayRef<Register> Reassigned);

  /// The instruction at which it fails, or null.
  const MachineInstr *run();

  StringRef Problem;

private:
  bool isReassigned(Register Reg) const {
    return Reg.isVirtual() && IsReassigned[Reg.virtRegIndex()];
  }
  bool isFollowed(Register Reg) const {
    return Overlaps[Reg.isVirtual() ? VRM.getPhys(Reg).id() : Reg.id()];
  }
  template <typename Fn>
  void forEachUnit(Register Reg, unsigned SubReg, Fn Visit) const;
  Register &slot(unsigned Unit, Register Reg) {
    return Owners[2 * Slots[Unit] + Reg.isVirtual()];
  }
  void requireFree(unsigned Unit, Register For, StringRef Otherwise);
  void claim(unsigned Unit, Register Reg);
  void define(Register Reg, unsigned SubReg, bool KeepsOtherLanes);
  void stepBackward(const MachineInstr &MI);

  const MachineFunction &MF;
  const MachineRegisterInfo &MRI;
  const TargetRegisterInfo &TRI;
  const VirtRegMap &VRM;
  BitVector IsReassigned, Overlaps;
  /// Only the units that a reassigned register has are followed. They are
  /// numbered from 1.
  std::vector<unsigned> Slots, Followed = {0};
  std::vector<Register> Owners;
};

} // namespace

/// No instruction says so yet, and shrink wrapping does not ask.
static bool prologueMayOverwrite(const MachineFunction &MF, MCRegister Reg) {
  const Triple &Target = MF.getTarget().getTargetTriple();
  const TargetRegisterInfo &TRI = *MF.getSubtarget().getRegisterInfo();
  auto Is = [&](StringRef Name) {
    return any_of(TRI.superregs_inclusive(Reg),
                  [&](MCPhysReg Whole) { return TRI.getName(Whole) == Name; });
  };
  bool Probes = MF.getFunction().hasFnAttribute("probe-stack");
  if (Target.isX86())
    return Probes && Is(Target.isArch64Bit() ? "R11" : "EAX");
  return Target.isRISCV() &&
         ((Probes && Is("X7")) ||
          (Is("X6") &&
           (Probes || MF.getSubtarget().checkFeatures("+save-restore"))));
}

AllocationChecker::AllocationChecker(const MachineFunction &MF,
                                     const VirtRegMap &VRM,
                                     ArrayRef<Register> Reassigned)
    : MF(MF), MRI(MF.getRegInfo()), TRI(*MRI.getTargetRegisterInfo()), VRM(VRM),
      IsReassigned(MRI.getNumVirtRegs()), Overlaps(TRI.getNumRegs()),
      Slots(TRI.getNumRegUnits()) {
  for (Register Reg : Reassigned) {
    IsReassigned.set(Reg.virtRegIndex());
    MCRegister Physical = VRM.getPhys(Reg);
    if (!MRI.getRegClass(Reg)->contains(Physical) || MRI.isReserved(Physical) ||
        prologueMayOverwrite(MF, Physical))
      Problem = "a value moved into a register that it may not have";
    for (auto Unit : TRI.regunits(Physical))
      if (unsigned &Slot = Slots[unsigned(Unit)]; !Slot) {
        Slot = Followed.size();
        Followed.push_back(unsigned(Unit));
        for (MCRegUnitRootIterator Root(Unit, &TRI); Root.isValid(); ++Root)
          for (MCPhysReg Super : TRI.superregs_inclusive(*Root))
            Overlaps.set(Super);
      }
  }
  Owners.resize(2 * Followed.size());
}

template <typename Fn>
void AllocationChecker::forEachUnit(Register Reg, unsigned SubReg,
                                    Fn Visit) const {
  MCRegister Physical = Reg.isVirtual() ? VRM.getPhys(Reg) : Reg.asMCReg();
  if (Physical && SubReg)
    Physical = TRI.getSubReg(Physical, SubReg);
  if (Physical)
    for (auto Unit : TRI.regunits(Physical))
      if (Slots[unsigned(Unit)])
        Visit(unsigned(Unit));
}

void AllocationChecker::requireFree(unsigned Unit, Register For,
                                    StringRef Otherwise) {
  for (Register Owner : ArrayRef(Owners).slice(2 * size_t(Slots[Unit]), 2))
    if (Owner && Owner != For && (isReassigned(Owner) || isReassigned(For)))
      Problem = Otherwise;
}

void AllocationChecker::claim(unsigned Unit, Register Reg) {
  requireFree(Unit, Reg, "two values share a register");
  slot(Unit, Reg) = Reg;
}

void AllocationChecker::define(Register Reg, unsigned SubReg,
                               bool KeepsOtherLanes) {
  // Writing a part may clear the rest, as writing eax does.
  forEachUnit(Reg, 0, [&](unsigned Unit) {
    requireFree(Unit, Reg, "a value is overwritten while it is live");
  });
  forEachUnit(Reg, KeepsOtherLanes ? SubReg : 0,
              [&](unsigned Unit) { slot(Unit, Reg) = Register(); });
}

void AllocationChecker::stepBackward(const MachineInstr &MI) {
  SmallVector<const MachineOperand *, 8> Defs, Uses;
  const uint32_t *Mask = nullptr;
  for (const MachineOperand &MO : MI.operands())
    if (MO.isRegMask())
      Mask = MO.getRegMask();
    else if (MO.isReg() && (MO.isDef() || MO.readsReg()) &&
             isFollowed(MO.getReg()))
      (MO.isDef() ? Defs : Uses).push_back(&MO);
  auto ClaimAll = [&](const MachineOperand *MO) {
    forEachUnit(MO->getReg(), MO->getSubReg(),
                [&](unsigned Unit) { claim(Unit, MO->getReg()); });
  };
  // Two results may not share, even if both are dead. And an early clobber
  // still has its claim while the untied inputs make theirs.
  bool AnyEarly = any_of(Defs, std::mem_fn(&MachineOperand::isEarlyClobber));
  if (Defs.size() > 1 || AnyEarly)
    for_each(Defs, ClaimAll);
  for (const MachineOperand *Def : Defs)
    if (!Def->isEarlyClobber())
      define(Def->getReg(), Def->getSubReg(), !Def->isUndef());
  if (Mask)
    for (Register Owner : Owners)
      if (isReassigned(Owner) &&
          MachineOperand::clobbersPhysReg(Mask, VRM.getPhys(Owner)))
        Problem = "a call clobbers a live value";
  if (AnyEarly) {
    for (const MachineOperand *Use : Uses)
      if (!Use->isTied())
        ClaimAll(Use);
    for (const MachineOperand *Def : Defs)
      if (Def->isEarlyClobber())
        define(Def->getReg(), Def->getSubReg(), !Def->isUndef());
  }
  for_each(Uses, ClaimAll);
}

const MachineInstr *AllocationChecker::run() {
  std::vector<Claims> AtEntry(MF.getNumBlockIDs());
  BitVector IsPending(AtEntry.size(), true);
  SmallVector<const MachineBasicBlock *, 0> Pending(make_pointer_range(MF));
  while (!Pending.empty() && Problem.empty()) {
    const MachineBasicBlock &MBB = *Pending.pop_back_val();
    IsPending.reset(MBB.getNumber());
    std::fill(Owners.begin(), Owners.end(), Register());
    for (const MachineBasicBlock *Successor : MBB.successors())
      for (const Claim &C : AtEntry[Successor->getNumber()])
        claim(C.Unit, C.Owner);
    for (const MachineInstr &MI : reverse(MBB.instrs())) {
      if (!MI.isDebugInstr())
        stepBackward(MI);
      if (!Problem.empty())
        return &MI;
    }
    // The unwinder sets these.
    if (MBB.isEHPad())
      for (const auto &LiveIn : MBB.liveins())
        define(LiveIn.PhysReg, 0, false);
    Claims Now;
    for (auto [Index, Owner] : enumerate(Owners))
      if (Owner)
        Now.push_back({Followed[Index / 2], Owner});
    // Claims only accumulate, so that the search ends.
    if (Now.size() <= AtEntry[MBB.getNumber()].size())
      continue;
    AtEntry[MBB.getNumber()] = std::move(Now);
    for (const MachineBasicBlock *From : MBB.predecessors())
      if (!IsPending[From->getNumber()]) {
        IsPending.set(From->getNumber());
        Pending.push_back(From);
      }
  }
  return nullptr;
}

void verifyReassignments(const MachineFunction &MF, const VirtRegMap &VRM,
                         ArrayRef<Register> Reassigned, StringRef PassName) {
  if (Reassigned.empty())
    return tally(Verdict::Unchanged);
  AllocationChecker Checker(MF, VRM, Reassigned);
  const MachineInstr *At = Checker.run();
  if (Checker.Problem.empty())
    return tally(Verdict::Proved);
  failAt(MF, PassName, Checker.Problem, At);
}

} // namespace refold::check
