// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A pass that makes whatever change a test spells out, right or wrong, so that
// the checker can be tried on faults that no real pass commits.
//
// Each function holds two versions of itself. The second starts at the block
// with an ANNOTATION_LABEL and is unreachable until this pass moves it to the
// front. The second half of the jump tables replaces the first.

#include "Check/Check.h"
#include "Support/Options.h"
#include "Support/Witness.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/MachineJumpTableInfo.h"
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

RegisterPass<CheckPair> Registration("check-pair", "Swap in a second version");
[[maybe_unused]] const bool HasOptions = refold::registerOptions();

} // namespace
