// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Hands the PowerPC checker a witness that a test spells out, right or wrong.
// The function's name begins with the kind of rewrite. The old instructions are
// marked frame-setup and the new ones frame-destroy. A copy's old instruction
// is the COPY; a spill or reload is of %0, in stack slot 0. In an order, the
// new instructions have moved up past the old ones.

#include "Check/PowerPC/Witness.h"
#include "Support/Options.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

using namespace llvm;
using refold::Rule;
using refold::check::ppc::Witness;

namespace {

struct CheckWitness : MachineFunctionPass {
  static inline char ID = 0;
  CheckWitness() : MachineFunctionPass(ID) {}

  void getAnalysisUsage(AnalysisUsage &AU) const override {
    AU.addRequired<AAResultsWrapperPass>();
    MachineFunctionPass::getAnalysisUsage(AU);
  }

  bool runOnMachineFunction(MachineFunction &MF) override {
    SmallVector<MachineInstr *> Old, New;
    for (MachineInstr &MI : MF.front()) {
      if (MI.getFlag(MachineInstr::FrameSetup))
        Old.push_back(&MI);
      if (MI.getFlag(MachineInstr::FrameDestroy))
        New.push_back(&MI);
      MI.clearFlag(MachineInstr::FrameSetup);
      MI.clearFlag(MachineInstr::FrameDestroy);
    }
    auto By = [&](Rule R) { return Witness{R, MF, Old, New}; };
    StringRef Kind = MF.getName().split('_').first;
    if (Kind == "copy") {
      const MachineOperand &Src = Old[0]->getOperand(1);
      By(Rule::PPCCopy)
          .verifyCopy(Old[0]->getOperand(0).getReg(), Src.getReg(),
                      Src.isKill());
    } else if (Kind == "spill" || Kind == "reload") {
      Register Reg = Register::index2VirtReg(0);
      By(Kind == "spill" ? Rule::PPCSpill : Rule::PPCReload)
          .verifyStackAccess(Kind == "spill", Reg, 0,
                             *MF.getRegInfo().getRegClass(Reg));
    } else if (Kind == "commute") {
      By(Rule::PPCCommute).verifyInstr();
    } else if (Kind == "rotate") {
      By(Rule::PPCCRRotate).verifyRotates();
    } else if (Kind == "order") {
      Old.append(New);
      New.append(Old.begin(), Old.end() - New.size());
      By(Rule::PPCFMAChains)
          .verifyOrder(getAnalysis<AAResultsWrapperPass>().getAAResults());
    } else {
      By(Rule::PPCFMAChains).verifySum();
    }
    return true;
  }
};

RegisterPass<CheckWitness> Registration("check-witness", "Check a witness");
[[maybe_unused]] const bool HasOptions = refold::registerOptions();

} // namespace
