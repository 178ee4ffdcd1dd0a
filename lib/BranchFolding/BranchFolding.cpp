// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "BranchFolding/FoldingContext.h"
#include "Machine/DebugValues.h"
#include "Machine/InstrEquivalence.h"
#include "Support/StockOptions.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/CodeGen/MachineBlockFrequencyInfo.h"
#include "llvm/CodeGen/MachineBranchProbabilityInfo.h"
#include "llvm/CodeGen/MachineOptimizationRemarkEmitter.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/MachineSizeOpts.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/Function.h"

using namespace llvm;

namespace refold {

/// A round scans every block, and real code settles within a handful.
static constexpr unsigned MaxRounds = 32;

/// What one more instruction in every call of the function must save, in bytes.
static constexpr float BytesPerExecuted = 8;
/// Without a profile, a block is hot if it runs more than once in a call, and
/// at least this often for each run of the function's busiest block.
static constexpr float HotShare = 0.125;

/// Guessed odds do not get this low; a hint, a throw or a call that ends all
/// do.
static constexpr float ColdFrequency = 0.001;

FoldingContext::FoldingContext(MachineFunction &MF, const FoldInputs &In,
                               RuleGate &Gate)
    : MF(MF), In(In), Gate(Gate), TII(*MF.getSubtarget().getInstrInfo()),
      TRI(*MF.getSubtarget().getRegisterInfo()), CFG(MF, In.Claims), Motion(MF),
      Sizes(In.Sizes) {
  bool AllForSize = MF.getFunction().hasOptSize();
  bool HasProfile = In.Profile.hasProfileSummary();
  if (auto Count = MF.getFunction().getEntryCount(); Count && HasProfile)
    Calls = Count->getCount();
  float Entry =
      std::max<uint64_t>(In.Frequencies.getEntryFreq().getFrequency(), 1);
  for (MachineBasicBlock &B : MF) {
    BlockInfo &N = CFG[B];
    N.Frequency = float(In.Frequencies.getBlockFreq(&B).getFrequency()) / Entry;
    PeakFrequency = std::max(PeakFrequency, N.Frequency);
    N.ForSize =
        AllForSize ||
        (HasProfile && shouldOptimizeForSize(&B, &In.Profile, &In.Frequencies));
  }
  // Placement duplicated some blocks, and left their frequencies as they were.
  if (In.Phase == FoldPhase::AfterPlacement)
    for (MachineBasicBlock &B : drop_begin(MF))
      if (B.pred_size() <= 2) {
        float Inflow = 0;
        for (MachineBasicBlock *From : B.predecessors())
          Inflow += edgeFrequency(*From, B);
        CFG[B].Frequency = std::min(CFG[B].Frequency, Inflow);
      }
}

float FoldingContext::edgeFrequency(const MachineBasicBlock &From,
                                    const MachineBasicBlock &To) const {
  // Looking up one edge of a large switch would cost its whole width.
  constexpr unsigned WideSwitch = 16;
  if (From.succ_size() > WideSwitch)
    return std::min(CFG[From].Frequency, CFG[To].Frequency);
  BranchProbability P = In.Probabilities.getEdgeProbability(&From, &To);
  return CFG[From].Frequency * float(P.getNumerator()) /
         float(BranchProbability::getDenominator());
}

uint64_t FoldingContext::count(const MachineBasicBlock &B) const {
  return uint64_t(
      std::min(double(Calls.value_or(0)) * CFG[B].Frequency, 0x1p63));
}

bool FoldingContext::isCold(const MachineBasicBlock &B) const {
  return CFG[B].ForSize || CFG[B].Frequency < ColdFrequency;
}

bool FoldingContext::isHot(const MachineBasicBlock &B) const {
  const BlockInfo &N = CFG[B];
  if (N.ForSize)
    return false;
  if (Calls)
    return In.Profile.isHotCount(count(B));
  return N.Frequency > std::max(1.0F, HotShare * PeakFrequency);
}

float FoldingContext::worth(const MachineBasicBlock &B, float Bytes,
                            float MoreExecuted) const {
  if (CFG[B].ForSize)
    return Bytes;
  if (MoreExecuted > 0 && isHot(B))
    return 0;
  return Bytes - BytesPerExecuted * MoreExecuted;
}

bool FoldingContext::mayMerge(const MachineInstr &A, const MachineInstr &B) {
  if (!areEquivalent(A, B))
    return false;
  // Reading the IR is slow, and most functions have no two such alike.
  if (!mayHaveLostNoMerge(A) || std::exchange(RestoredNoMerge, true))
    return true;
  restoreNoMerge(MF);
  return areEquivalent(A, B);
}

void FoldingContext::mergeInstrs(MachineInstr &Kept,
                                 const MachineInstr &Dropped) {
  assert(Kept.getOpcode() == Dropped.getOpcode() && &Kept != &Dropped);
  mergeAttributes(Kept, Dropped);
  for (const MachineInstr *Mine = &Kept, *Theirs = &Dropped;;
       Mine = Mine->getNextNode(), Theirs = Theirs->getNextNode()) {
    In.Claims.merged(Mine, Theirs);
    if (!Mine->isBundledWithSucc())
      break;
  }
}

bool clearsRegisters(const MachineFunction &MF) {
  const Function &F = MF.getFunction();
  Attribute Zeroing = F.getFnAttribute("zero-call-used-regs");
  return (Zeroing.isValid() && Zeroing.getValueAsString() != "skip") ||
         F.hasFnAttribute("cmse_nonsecure_entry");
}

bool FoldingContext::hardensSpeculation() const {
  return MF.getFunction().hasFnAttribute(Attribute::SpeculativeLoadHardening);
}

int FoldingContext::jumpBytes(const MachineBasicBlock &From,
                              const MachineBasicBlock &To,
                              ArrayRef<MachineOperand> Cond) {
  JumpSize Jump = Sizes.jump(Cond);
  if (Jump.Near == Jump.Far)
    return int(Jump.Near);
  if (!Offsets)
    Offsets.emplace(CFG, MF, Sizes);
  return int(Jump.over(std::abs(Offsets->endOf(From) - Offsets->endOf(To))));
}

static bool mayMergeTails(const FoldInputs &In) {
  static const auto *Override =
      stockOption<cl::boolOrDefault>("enable-tail-merge");
  if (!Override || *Override == cl::BOU_UNSET)
    return In.MergeByDefault;
  return *Override == cl::BOU_TRUE;
}

/// Lets the estimates that decide merges be held against the encoder.
static void remarkOnSize(const FoldingContext &F) {
  const Function &Fn = F.MF.getFunction();
  if (!Fn.getContext().getDiagHandlerPtr()->isAnalysisRemarkEnabled("refold"))
    return;
  unsigned Bytes = 0;
  for (const MachineBasicBlock &B : F.MF)
    for (const MachineInstr &MI : B)
      Bytes += MI.isBranch() ? 0 : F.Sizes.bytes(MI);
  MachineOptimizationRemarkAnalysis Note("refold", "size", Fn.getSubprogram(),
                                         &F.MF.front());
  Fn.getContext().diagnose(
      Note << Fn.getName() << ": about "
           << DiagnosticInfoOptimizationBase::Argument("Bytes", Bytes)
           << " bytes, branches aside");
}

bool isAlignmentForced(const MachineFunction &MF) {
  static const cl::opt<unsigned> *Options[] = {
      stockOption<unsigned>("align-all-blocks"),
      stockOption<unsigned>("align-all-nofallthru-blocks")};
  return MF.getTarget().Options.LoopAlignment ||
         any_of(Options, [](const auto *Given) { return Given && *Given; }) ||
         any_of(MF.getFunction(), [](const BasicBlock &BB) {
           const Instruction *Last = BB.getTerminator();
           MDNode *Loop =
               Last ? Last->getMetadata(LLVMContext::MD_loop) : nullptr;
           return Loop && findOptionMDForLoopID(Loop, "llvm.loop.align");
         });
}

/// With a profile, LLVM shares out an irreducible loop's frequency by the
/// weights of its headers. Merging makes new headers, and busier ones.
static void updateHeaderWeights(const FoldingContext &F) {
  if (!F.Calls || none_of(F.MF, [](const MachineBasicBlock &B) {
        return B.getIrrLoopHeaderWeight().has_value();
      }))
    return;
  for (MachineBasicBlock &B : F.MF)
    B.setIrrLoopHeaderWeight(F.count(B));
}

static bool spansSections(const MachineFunction &MF) {
  return any_of(MF, [&](const MachineBasicBlock &B) {
    return !B.sameSection(&MF.front());
  });
}

static bool keepsLiveIns(const MachineFunction &MF) {
  return MF.getSubtarget().getRegisterInfo()->trackLivenessAfterRegAlloc(MF);
}

void foldBranches(MachineFunction &MF, const FoldInputs &In, RuleGate &Gate) {
  if (!keepsLiveIns(MF))
    MF.getRegInfo().invalidateLiveness();
  if (MF.size() < 2)
    return clearUnusedJumpTables(MF, Gate);
  Gate.consider(Rule::MergeTails, MF.front());
  if (declineIf(spansSections(MF),
                "no block may fall into, or move to, another section"))
    return Gate.missed(Rule::MergeTails, MF.front(),
                       "the function is already divided into sections");

  if (MF.getFunction().getSubprogram())
    for (MachineBasicBlock &B : MF)
      moveDebugInstrsOutOfBundles(B);
  FoldingContext F(MF, In, Gate);
  bool Merge = mayMergeTails(In);
  PaddingFrequencies Padding;
  bool MayRealign =
      In.Phase == FoldPhase::AfterPlacement && !isAlignmentForced(MF);
  if (!F.afterPlacement())
    removeUnreachable(F);
  if (MayRealign)
    Padding = measurePadding(F);
  cleanUp(F);
  if (In.Phase == FoldPhase::SizeLayout)
    maximizeFallThroughs(F, /*IsFinal=*/false);
  for (unsigned Round = 0; Round != MaxRounds; ++Round) {
    F.CFG.startRound();
    // Placement changes what a merge costs, but seldom makes the tops of
    // blocks alike.
    bool TopsAreNew = Round != 0 || !F.afterPlacement();
    bool Changed = Merge && TopsAreNew && shareLandingPads(F);
    Changed |= Merge && mergeTails(F);
    Changed |= TopsAreNew && hoistCommonCode(F);
    Changed = Changed || speculateSuccessors(F);
    if (!Changed)
      break;
    cleanUp(F);
  }
  if (In.Phase == FoldPhase::SizeLayout)
    maximizeFallThroughs(F, /*IsFinal=*/true);
  else
    arrangeFallThroughs(F);
  if (MayRealign)
    favorFrequentEdges(F);
  shortenJumps(F);
  const MachineBasicBlock *Prologue = keepPrologueFirst(F);
  if (F.afterPlacement()) {
    copyShortBlocks(F);
    chainJumps(F, Prologue);
    dropExecutedPadding(F, Padding);
  }
  updateHeaderWeights(F);
  F.CFG.commit();

  if (F.afterPlacement())
    remarkOnSize(F);
  foldTailCalls(F);
  clearUnusedJumpTables(MF, Gate);
}

} // namespace refold
