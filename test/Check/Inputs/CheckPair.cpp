// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A pass that makes whatever change a test spells out, right or wrong, so that
// the checker can be tried on faults that no real pass commits.
//
// Each function holds two versions of itself. The second starts at the block
// with an ANNOTATION_LABEL and is unreachable until this pass moves it to the
// front. The second half of the jump tables replaces the first.

#include "Check/Allocation.h"
#include "Check/Check.h"
#include "Check/Moves.h"
#include "Support/Options.h"
#include "Support/Witness.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/MachineJumpTableInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using refold::check::Stage;

namespace {

cl::opt<Stage> At("stage", cl::init(Stage::BranchFolding),
                  cl::values(clEnumValN(Stage::BlockPlacement, "placement", ""),
                             clEnumValN(Stage::TwoAddress, "two-address", "")));

cl::opt<bool> Infer("no-witness");

struct CheckPair : MachineFunctionPass {
  static inline char ID = 0;
  CheckPair() : MachineFunctionPass(ID) {}

  bool runOnMachineFunction(MachineFunction &MF) override {
    auto Second = find_if(MF, [](const MachineBasicBlock &MBB) {
      return !MBB.empty() && MBB.front().isAnnotationLabel();
    });
    if (Second == MF.end())
      report_fatal_error("no second version in " + MF.getName());
    Second->front().eraseFromParent();

    refold::check::Snapshot Before(MF, At, "check-pair");
    MF.splice(MF.begin(), Second, MF.end());
    if (const MachineJumpTableInfo *Info = MF.getJumpTableInfo()) {
      auto &Tables = const_cast<std::vector<MachineJumpTableEntry> &>(
          Info->getJumpTables());
      std::rotate(Tables.begin(), Tables.begin() + Tables.size() / 2,
                  Tables.end());
    }
    // It lets any instruction stand for any other, in any register.
    refold::Witness Claims(/*Recording=*/true);
    for (const MachineBasicBlock &MBB : MF)
      for (const MachineInstr &MI : MBB.instrs()) {
        Claims.rewritten(&MI, &MF);
        for (const MachineOperand &Def : MI.all_defs())
          Claims.renamedTo(Def.getReg());
      }
    Before.verify(MF, Infer ? nullptr : &Claims);
    return true;
  }
};

/// Claims that each move flagged `frame-setup` is redundant, and that each
/// virtual register was moved into its `preferred-register`.
struct CheckClaims : MachineFunctionPass {
  static inline char ID = 0;
  CheckClaims() : MachineFunctionPass(ID) {}

  bool runOnMachineFunction(MachineFunction &MF) override {
    for (const MachineBasicBlock &MBB : MF)
      for (const MachineInstr &MI : MBB)
        if (MI.getFlag(MachineInstr::FrameSetup))
          refold::check::verifyRedundantMove(MI, "check-claims");
    VirtRegMap VRM;
#if LLVM_VERSION_MAJOR >= 20
    VRM.init(MF);
#else
    VRM.runOnMachineFunction(MF);
#endif
    SmallVector<Register> All;
    for (unsigned Index : seq(MF.getRegInfo().getNumVirtRegs())) {
      Register Reg = All.emplace_back(Register::index2VirtReg(Index));
      VRM.assignVirt2Phys(Reg, MF.getRegInfo().getSimpleHint(Reg));
    }
    refold::check::verifyReassignments(MF, VRM, All, "check-claims");
    return false;
  }
};

RegisterPass<CheckClaims> OfClaims("check-claims", "Check what a test claims");
RegisterPass<CheckPair> Registration("check-pair", "Swap in a second version");
[[maybe_unused]] const bool HasOptions = refold::registerOptions();

} // namespace
