// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Support/RuleGate.h"
#include "Support/AtExit.h"
#include "Support/Bisect.h"
#include "Support/MergedCallLocation.h"
#include "Target/TargetTraits.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineOptimizationRemarkEmitter.h"
#include "llvm/IR/Function.h"
#include "llvm/Target/TargetMachine.h"
#include <atomic>
#include <mutex>
#include <set>

using namespace llvm;

namespace refold {

static constexpr char RemarkPass[] = "refold";

static std::atomic<uint64_t> TimesFired[NumRules];

static void printCounts(raw_ostream &OS) {
  for (const RuleInfo &R : allRules())
    if (uint64_t N = TimesFired[static_cast<unsigned>(R.Id)])
      OS << "refold: " << R.Name << ' ' << N << '\n';
}

static void count(Rule R) {
  if (TimesFired[static_cast<unsigned>(R)]++ == 0)
    printAtExit(printCounts);
}

namespace {
/// The triples that went without bold rules.
struct UnexecutedTargets {
  std::mutex Lock;
  std::set<std::string> Triples;
};
} // namespace

static void noteUnexecuted(const Triple &Target) {
  // Never freed, since it is read while the process ends.
  static auto *Seen = new UnexecutedTargets;
  printAtExit([](raw_ostream &OS) {
    std::lock_guard Held(Seen->Lock);
    for (const std::string &Name : Seen->Triples)
      OS << "refold: no bold rules on " << Name
         << ", which the tests do not execute; -refold-force-bold runs them\n";
  });
  std::lock_guard Held(Seen->Lock);
  Seen->Triples.insert(Target.str());
}

template <typename Remark>
static void remark(Rule R, const MachineBasicBlock &MBB, const DebugLoc &Loc,
                   StringRef Text) {
  Remark Note(RemarkPass, ruleInfo(R).Name, Loc, &MBB);
  Note << ruleInfo(R).Name << ": " << Text;
  MBB.getParent()->getFunction().getContext().diagnose(Note);
}

/// The first source line in \p MBB. Merged instructions have none.
static DebugLoc firstLocation(const MachineBasicBlock &MBB) {
  // Bounded, since a long block may be reported on many times.
  unsigned Budget = 16;
  for (const MachineInstr &MI :
       instructionsWithoutDebug(MBB.begin(), MBB.end())) {
    if (isSourceLine(MI.getDebugLoc()))
      return MI.getDebugLoc();
    if (--Budget == 0)
      break;
  }
  return {};
}

RuleGate::RuleGate(const MachineFunction &MF)
    : Chosen(options()), Traces(Chosen.TracedRules.any()) {
  const FunctionOptions &Own = optionsFor(MF.getFunction());
  Disabled = Own.DisabledRules;
  const Triple &Target = MF.getTarget().getTargetTriple();
  if (!Own.ForceBold && !isExecuted(Target)) {
    Disabled |= boldRules();
    if (Chosen.Stats && Disabled != Own.DisabledRules)
      noteUnexecuted(Target);
  }
  LLVMContext &Context = MF.getFunction().getContext();
  WantsRemarks = Context.getLLVMRemarkStreamer() ||
                 Context.getDiagHandlerPtr()->isAnyRemarkEnabled(RemarkPass);
}

bool RuleGate::allowsAt(Rule R, const MachineBasicBlock &MBB,
                        const DebugLoc &Loc) {
  return enabled(R) && (!Chosen.bisects() || bisect::admitRewrite(R, MBB, Loc));
}

void RuleGate::recordAt(Rule R, const MachineBasicBlock &MBB,
                        const DebugLoc &Loc) {
  if (WantsRemarks)
    remark<MachineOptimizationRemark>(R, MBB, Loc, ruleInfo(R).Summary);
  if (Chosen.Stats)
    count(R);
  if (Traces)
    trace::applied(R);
}

bool RuleGate::allows(Rule R, const MachineInstr &At) {
  return allowsAt(R, *At.getParent(), At.getDebugLoc());
}

void RuleGate::record(Rule R, const MachineInstr &At) {
  recordAt(R, *At.getParent(), At.getDebugLoc());
}

bool RuleGate::admit(Rule R, const MachineInstr &At) {
  if (!allows(R, At))
    return false;
  record(R, At);
  return true;
}

bool RuleGate::admit(Rule R, const MachineBasicBlock &At) {
  DebugLoc Loc =
      WantsRemarks || Chosen.bisects() ? firstLocation(At) : DebugLoc();
  if (!allowsAt(R, At, Loc))
    return false;
  recordAt(R, At, Loc);
  return true;
}

void RuleGate::missed(Rule R, const MachineInstr &At, StringRef Reason) {
  trace::declined(Reason);
  if (WantsRemarks && enabled(R))
    remark<MachineOptimizationRemarkMissed>(R, *At.getParent(),
                                            At.getDebugLoc(), Reason);
}

void RuleGate::missed(Rule R, const MachineBasicBlock &At, StringRef Reason) {
  trace::declined(Reason);
  if (WantsRemarks && enabled(R))
    remark<MachineOptimizationRemarkMissed>(R, At, firstLocation(At), Reason);
}

} // namespace refold
