// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Block placement and the if-converter each run a private copy of stock's
// folder, which takes two instructions for the same when their operands are.
// It does heed `nomerge`, so that flag goes on whatever differs in other ways.

#include "BranchFolding/BranchFolding.h"
#include "BranchFolding/CFG/EditableCFG.h"
#include "Machine/Attachments.h"
#include "Machine/FrameState.h"
#include "Machine/InstrEquivalence.h"
#include "Target/TargetTraits.h"
#include "llvm/MC/MCContext.h"

using namespace llvm;

namespace refold {

/// What stock overlooks in \p MI; zero for most instructions.
static uint64_t overlooked(const MachineInstr &MI) {
  uint64_t Digest = MI.getFlags() & FloatingPointFlags;
  for (const MachineMemOperand *MMO : MI.memoperands())
    if (MMO->isAtomic())
      Digest = hash_combine(Digest, MMO->getSuccessOrdering(),
                            MMO->getFailureOrdering(), MMO->getSyncScopeID());
  if (hasAttachments(MI))
    Digest = hash_combine(Digest, attachmentsOf(MI));
  if (MI.isPseudoProbe() && MI.getDebugLoc())
    Digest = uintptr_t(MI.getDebugLoc().getInlinedAt());
  return Digest;
}

static void protect(MachineInstr &MI, RuleGate &Gate) {
  if (!MI.getFlag(MachineInstr::NoMerge) &&
      Gate.admit(Rule::GuardStockFolder, MI))
    MI.setFlag(MachineInstr::NoMerge);
}

/// Of the instructions that look alike, those unlike the first are protected.
static void protectLookAlikes(MachineFunction &MF, RuleGate &Gate) {
  SmallDenseSet<unsigned, 8> Opcodes;
  for (MachineBasicBlock &B : MF)
    for (MachineInstr &MI : B) {
      if (MI.isConvergent())
        protect(MI, Gate);
      else if (overlooked(MI))
        Opcodes.insert(MI.getOpcode());
    }
  if (Opcodes.empty())
    return;
  DenseMap<uint64_t, uint64_t> First;
  for (MachineBasicBlock &B : MF)
    for (MachineInstr &MI : B)
      if (Opcodes.count(MI.getOpcode()) &&
          First.try_emplace(equivalenceHash(MI), overlooked(MI))
                  .first->second != overlooked(MI))
        protect(MI, Gate);
}

static void protectUnequalStacks(MachineFunction &MF, RuleGate &Gate) {
  CodeMotionLegality Motion(MF);
  FrameStates Frames(Motion);
  SmallDenseMap<uint64_t, const MachineBasicBlock *, 8> First;
  for (MachineBasicBlock &B : MF) {
    if (!B.succ_empty() || B.isReturnBlock())
      continue;
    auto Last = find_if_not(reverse(B), dependsOnDebugInfo);
    if (Last == B.rend())
      continue;
    auto [Earlier, IsFirst] = First.try_emplace(equivalenceHash(*Last), &B);
    if (!IsFirst && !(Frames.atEnd(B) == Frames.atEnd(*Earlier->second)))
      protect(*Last, Gate);
  }
}

/// The if-converter shares what the arms of a diamond have in common, whatever
/// the flag says. It does take instructions with different labels for unlike.
static void labelNoMergeTwins(MachineFunction &MF, RuleGate &Gate) {
  SmallVector<MachineInstr *, 8> Marked;
  for (MachineBasicBlock &B : MF)
    for (MachineInstr &MI : B)
      if (MI.getFlag(MachineInstr::NoMerge) && mayHaveLostNoMerge(MI) &&
          !MI.getPreInstrSymbol())
        Marked.push_back(&MI);
  if (Marked.empty())
    return;
  DenseMap<uint64_t, unsigned> Copies;
  for (MachineBasicBlock &B : MF)
    for (MachineInstr &MI : B)
      if (mayHaveLostNoMerge(MI))
        ++Copies[equivalenceHash(MI)];
  for (MachineInstr *MI : Marked)
    if (Copies.lookup(equivalenceHash(*MI)) > 1 &&
        Gate.admit(Rule::GuardStockFolder, *MI))
      MI->setPreInstrSymbol(MF, MF.getContext().createTempSymbol("nomerge"));
}

void guardAgainstStockFolder(MachineFunction &MF, RuleGate &Gate) {
  if (MF.size() < 3 || !Gate.enabled(Rule::GuardStockFolder))
    return;
  restoreNoMerge(MF);
  if (traitsOf(MF).RunsIfConverter)
    labelNoMergeTwins(MF, Gate);
  protectLookAlikes(MF, Gate);
  protectUnequalStacks(MF, Gate);
}

} // namespace refold
