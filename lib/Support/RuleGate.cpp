// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Support/RuleGate.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineOptimizationRemarkEmitter.h"
#include "llvm/IR/Function.h"
#include <atomic>

using namespace llvm;

namespace refold {

static constexpr char RemarkPass[] = "refold";

namespace {
struct RuleCounts {
  std::atomic<uint64_t> Fired[NumRules] = {};
  ~RuleCounts() {
    raw_fd_ostream Err(2, /*shouldClose=*/false);
    for (const RuleInfo &R : allRules())
      if (uint64_t N = Fired[static_cast<unsigned>(R.Id)])
        Err << "refold: " << R.Name << ' ' << N << '\n';
  }
};
} // namespace

static RuleCounts Counts;

template <typename Remark>
static void remark(Rule R, const MachineBasicBlock &MBB, const DebugLoc &Loc,
                   StringRef Text) {
  Remark Note(RemarkPass, ruleInfo(R).Name, Loc, &MBB);
  Note << ruleInfo(R).Name << ": " << Text;
  MBB.getParent()->getFunction().getContext().diagnose(Note);
}

static DebugLoc firstLocation(const MachineBasicBlock &MBB) {
  auto First = MBB.getFirstNonDebugInstr();
  return First == MBB.end() ? DebugLoc() : First->getDebugLoc();
}

RuleGate::RuleGate(const MachineFunction &MF) : Chosen(options()) {
  LLVMContext &Context = MF.getFunction().getContext();
  WantsRemarks = Context.getLLVMRemarkStreamer() ||
                 Context.getDiagHandlerPtr()->isAnyRemarkEnabled(RemarkPass);
}

static bool count(const Options &Chosen, Rule R) {
  if (Chosen.Stats)
    ++Counts.Fired[static_cast<unsigned>(R)];
  return true;
}

bool RuleGate::admit(Rule R, const MachineInstr &At) {
  if (!enabled(R))
    return false;
  if (WantsRemarks)
    remark<MachineOptimizationRemark>(R, *At.getParent(), At.getDebugLoc(),
                                      ruleInfo(R).Summary);
  return count(Chosen, R);
}

bool RuleGate::admit(Rule R, const MachineBasicBlock &At) {
  if (!enabled(R))
    return false;
  if (WantsRemarks)
    remark<MachineOptimizationRemark>(R, At, firstLocation(At),
                                      ruleInfo(R).Summary);
  return count(Chosen, R);
}

void RuleGate::missed(Rule R, const MachineInstr &At, StringRef Reason) {
  if (WantsRemarks)
    remark<MachineOptimizationRemarkMissed>(R, *At.getParent(),
                                            At.getDebugLoc(), Reason);
}

void RuleGate::missed(Rule R, const MachineBasicBlock &At, StringRef Reason) {
  if (WantsRemarks)
    remark<MachineOptimizationRemarkMissed>(R, At, firstLocation(At), Reason);
}

} // namespace refold
