// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Check/PowerPC/Witness.h"

using namespace llvm;

namespace refold::check::ppc {

static bool dependsOn(const MachineInstr &Later, const MachineInstr &Earlier,
                      AAResults &AA) {
  auto Touches = [](const MachineInstr &MI, const MachineInstr &Writer) {
    return any_of(Writer.all_defs(), [&](const MachineOperand &Def) {
      return Def.getReg().isPhysical() ||
             MI.readsRegister(Def.getReg(), /*TRI=*/nullptr);
    });
  };
  auto HasEffects = [](const MachineInstr &MI) {
    return MI.hasUnmodeledSideEffects() || MI.hasOrderedMemoryRef() ||
           MI.mayRaiseFPException() || MI.isCall() || MI.isPosition() ||
           MI.isTerminator() || MI.isPHI();
  };
  return Touches(Later, Earlier) || Touches(Earlier, Later) ||
         HasEffects(Later) || HasEffects(Earlier) ||
         Earlier.mayAlias(&AA, Later, /*UseTBAA=*/true);
}

static Finding checkOrder(const Witness &W, AAResults &AA) {
  SmallVector<const MachineInstr *, 32> Waiting(W.Old);
  auto Next = W.New.front()->getIterator();
  for (const MachineInstr *MI : W.New) {
    Next = skipDebugInstructionsForward(Next, MI->getParent()->instr_end());
    auto *Was = find(Waiting, MI);
    if (Next++ != MI->getIterator() || Was == Waiting.end())
      return {"the block holds other instructions"};
    if (any_of(make_range(Waiting.begin(), Was), [&](const MachineInstr *Past) {
          return dependsOn(*MI, *Past, AA);
        }))
      return {"an instruction passes one that it depends on"};
    Waiting.erase(Was);
  }
  return {Waiting.empty() ? nullptr : "an instruction is lost"};
}

void Witness::verifyOrder(AAResults &AA) const {
  report(checkOrder(*this, AA));
}

} // namespace refold::check::ppc
