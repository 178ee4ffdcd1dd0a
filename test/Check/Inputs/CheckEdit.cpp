// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A pass that makes one edit without asking whether it is legal. It serves for
// faults of form, which a test cannot spell out as a second version: the
// checker passes a flaw that the function had before.

#include "Check/Check.h"
#include "Support/Witness.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using refold::check::Stage;

namespace {

enum class Edit : uint8_t { Split, FallThrough, ChainJump, ReadCopy };

cl::opt<Edit> Chosen(
    "edit",
    cl::values(clEnumValN(Edit::Split, "split", "after the first instruction"),
               clEnumValN(Edit::FallThrough, "fall-through", "from the entry"),
               clEnumValN(Edit::ChainJump, "chain-jump", "to the last block"),
               clEnumValN(Edit::ReadCopy, "read-copy", "as an LEA's index")));

/// Reaches the last block through a jump that is laid out third.
void chainJump(MachineFunction &MF, const TargetInstrInfo &TII) {
  MachineBasicBlock &Last = MF.back(), &From = **Last.pred_begin();
  MachineBasicBlock *Jump = MF.CreateMachineBasicBlock();
  MF.insert(std::next(MF.begin(), 2), Jump);
  From.ReplaceUsesOfBlockWith(&Last, Jump);
  Jump->addSuccessor(&Last);
  TII.insertUnconditionalBranch(*Jump, &Last, DebugLoc());
}

/// Gives \p LEA a copy of its index, in the class of its result.
void copyIndex(MachineInstr &LEA, const TargetInstrInfo &TII) {
  MachineOperand &Index = LEA.getOperand(3);
  Register Copy = LEA.getMF()->getRegInfo().cloneVirtualRegister(
      LEA.getOperand(0).getReg());
  BuildMI(*LEA.getParent(), LEA, DebugLoc(), TII.get(TargetOpcode::COPY), Copy)
      .addReg(Index.getReg());
  Index.setReg(Copy);
}

struct CheckEdit : MachineFunctionPass {
  static inline char ID = 0;
  CheckEdit() : MachineFunctionPass(ID) {}

  bool runOnMachineFunction(MachineFunction &MF) override {
    const TargetInstrInfo &TII = *MF.getSubtarget().getInstrInfo();
    MachineBasicBlock &Entry = MF.front();
    refold::check::Snapshot Before(
        MF,
        Chosen == Edit::ReadCopy ? Stage::TwoAddress : Stage::BlockPlacement,
        "check-edit");
    refold::Witness Claims(/*Recording=*/true);
    switch (Chosen.getValue()) {
    case Edit::Split:
      Entry.splitAt(Entry.front());
      break;
    case Edit::FallThrough:
      TII.removeBranch(Entry);
      break;
    case Edit::ChainJump:
      chainJump(MF, TII);
      break;
    case Edit::ReadCopy:
      copyIndex(*std::prev(Entry.getFirstTerminator()), TII);
      break;
    }
    Before.verify(MF, &Claims);
    return true;
  }
};

RegisterPass<CheckEdit> Registration("check-edit", "Make an unchecked edit");

} // namespace
