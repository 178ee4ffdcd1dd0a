// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The `nomerge` flag of a machine instruction is easily lost: GlobalISel,
// FastISel and several targets never set it, and most expansions of a pseudo
// call drop it. The IR keeps it. No link leads from a machine call to its IR,
// so every call is flagged that could be one of those.

#include "BranchFolding/BranchFolding.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace refold {

static bool isNoMerge(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  return Call && Call->cannotMerge();
}

/// The functions that \p F calls, and never with `nomerge`.
static SmallPtrSet<const Value *, 16> mergeableCallees(const Function &F) {
  SmallPtrSet<const Value *, 16> Callees;
  for (bool Marked : {false, true})
    for (const Instruction &I : instructions(F))
      if (const auto *Call = dyn_cast<CallBase>(&I);
          Call && Call->cannotMerge() == Marked) {
        const Value *Callee = Call->getCalledOperand()->stripPointerCasts();
        if (Marked)
          Callees.erase(Callee);
        else
          Callees.insert(Callee);
      }
  return Callees;
}

/// Not every target's tables say which instructions are traps.
static bool mayBeTrap(const MachineInstr &MI) {
  return MI.getDesc().isTrap() ||
         (MI.getDesc().hasUnmodeledSideEffects() && !MI.isMetaInstruction() &&
          !MI.isTerminator() && !MI.mayLoadOrStore());
}

bool mayHaveLostNoMerge(const MachineInstr &MI) {
  return MI.isCall() || MI.isInlineAsm() || mayBeTrap(MI);
}

void restoreNoMerge(MachineFunction &MF) {
  const Function &F = MF.getFunction();
  if (none_of(instructions(F), isNoMerge))
    return;
  bool MarksIntrinsics = any_of(instructions(F), [](const Instruction &I) {
    return isa<IntrinsicInst>(I) && isNoMerge(I);
  });
  SmallPtrSet<const Value *, 16> Mergeable = mergeableCallees(F);
  auto NamesMergeable = [&](const MachineOperand &MO) {
    return MO.isGlobal() && Mergeable.contains(MO.getGlobal());
  };
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : MBB) {
      // Stock's folder looks at a bundle's header only.
      bool IsMarked = MI.isCall()
                          ? none_of(const_mi_bundle_ops(MI), NamesMergeable)
                          : MarksIntrinsics && mayBeTrap(MI);
      if (IsMarked || MI.isInlineAsm())
        MI.setFlag(MachineInstr::NoMerge);
    }
}

} // namespace refold
