// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//   t = a*b;  store t;  u = c*d;  v = u + e*f   =>   u;  v;  t;  store t
//
// A regrouped sum is timed with the longest paths first. Where LLVM's scheduler
// sees slack, it keeps the order that it is given; the allocator then reuses
// registers, and that order is final. So the code is written as it was timed.

#include "PowerPC/Ordering.h"
#include "Check/PowerPC/Witness.h"
#include "Support/Options.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

using namespace llvm;

namespace refold::ppc {

/// Longer runs are cut, since each store is compared with every other access.
static constexpr unsigned MaxRun = 256;
/// Of the 64 registers, some hold values that only pass through the block.
static constexpr unsigned MaxLive = 56;

using Run = SmallVector<MachineInstr *, 32>;

/// Whether only its virtual registers and plain memory tie \p MI to its place.
static bool isMovable(const MachineInstr &MI) {
  const MachineRegisterInfo &MRI = MI.getMF()->getRegInfo();
  return !MI.isPHI() && !MI.isPosition() && !MI.isTerminator() &&
         !MI.isCall() && !MI.isInlineAsm() && !MI.hasUnmodeledSideEffects() &&
         !MI.hasOrderedMemoryRef() && !MI.mayRaiseFPException() &&
         none_of(MI.operands(), [&](const MachineOperand &MO) {
           return MO.isReg() && MO.getReg().isPhysical() &&
                  (MO.isDef() || !MRI.isReserved(MO.getReg()));
         });
}

static Run longestPathFirst(const Run &Code, const TargetSchedModel &Model,
                            AAResults &AA) {
  // The cycles from each value and instruction to the end.
  DenseMap<Register, int> OfValue;
  SmallVector<int, 32> OfInstr(Code.size());
  SmallVector<unsigned, 32> LaterAccesses;
  for (unsigned I = Code.size(); I--;) {
    const MachineInstr &MI = *Code[I];
    int &Path = OfInstr[I];
    for (const MachineOperand &Def : MI.all_defs())
      Path = std::max(Path, OfValue.lookup(Def.getReg()));
    if (MI.mayLoadOrStore()) {
      for (unsigned Later : reverse(LaterAccesses))
        if (OfInstr[Later] > Path &&
            MI.mayAlias(&AA, *Code[Later], /*UseTBAA=*/true))
          Path = OfInstr[Later];
      LaterAccesses.push_back(I);
    }
    Path += MI.isTransient() ? 0 : int(Model.computeInstrLatency(&MI));
    for (const MachineOperand &Use : MI.all_uses())
      OfValue[Use.getReg()] = std::max(OfValue[Use.getReg()], Path);
  }
  auto Order = to_vector(seq<unsigned>(Code.size()));
  sort(Order, [&](unsigned A, unsigned B) {
    return std::pair(-OfInstr[A], A) < std::pair(-OfInstr[B], B);
  });
  return Run(map_range(Order, [&](unsigned I) { return Code[I]; }));
}

static unsigned mostLive(const Run &Code) {
  DenseSet<Register> Live;
  unsigned Most = 0;
  for (const MachineInstr *MI : reverse(Code)) {
    for (const MachineOperand &Def : MI->all_defs())
      Live.erase(Def.getReg());
    for (const MachineOperand &Use : MI->all_uses())
      if (Use.getReg().isVirtual())
        Live.insert(Use.getReg());
    Most = std::max(Most, Live.size());
  }
  return Most;
}

static void reorder(const Run &Code, const TargetSchedModel &Model,
                    AAResults &AA) {
  Run Sorted = longestPathFirst(Code, Model, AA);
  if (Sorted == Code || mostLive(Sorted) > MaxLive)
    return;
  MachineBasicBlock &MBB = *Code.front()->getParent();
  // Debug instructions are left at the end, where all their values exist.
  MachineBasicBlock::iterator At = Code.front();
  for (MachineInstr *MI : Sorted) {
    MI->clearKillInfo();
    if (MI == At)
      ++At;
    else
      MBB.splice(At, &MBB, MI);
  }
  if (options().Verify)
    check::ppc::Witness{Rule::PPCFMAChains, *MBB.getParent(), Code, Sorted}
        .verifyOrder(AA);
}

void putLongestPathsFirst(MachineBasicBlock &MBB, const TargetSchedModel &Model,
                          AAResults &AA) {
  SmallVector<Run, 4> Runs(1);
  for (MachineInstr &MI : instructionsWithoutDebug(MBB.begin(), MBB.end())) {
    if (!isMovable(MI) || Runs.back().size() == MaxRun)
      Runs.emplace_back();
    if (isMovable(MI))
      Runs.back().push_back(&MI);
  }
  for (const Run &Code : Runs)
    reorder(Code, Model, AA);
}

} // namespace refold::ppc
