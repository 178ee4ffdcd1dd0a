// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_SUPPORT_RULEGATE_H
#define REFOLD_SUPPORT_RULEGATE_H

#include "Support/Options.h"
#include "Support/Trace.h"
#include "llvm/CodeGen/MachineInstr.h"

namespace llvm {
class DebugLoc;
class MachineBasicBlock;
class MachineFunction;
} // namespace llvm

namespace refold {

/// Every optional rewrite passes through here, and so gets the same off
/// switch, bisection counter, count and remark. Cheap to construct.
class RuleGate {
public:
  explicit RuleGate(const llvm::MachineFunction &MF);
  ~RuleGate() {
    if (Traces)
      trace::end();
  }

  /// Whether looking for \p R is worth while.
  bool enabled(Rule R) const { return !Disabled[static_cast<unsigned>(R)]; }

  /// Tells the trace what the declineIf()s that follow are about.
  void consider(Rule R, const llvm::MachineInstr &At) const {
    if (Traces)
      trace::begin(R, *At.getParent(), &At);
  }
  void consider(Rule R, const llvm::MachineBasicBlock &At) const {
    if (Traces)
      trace::begin(R, At, nullptr);
  }

  /// Ask once, just before applying a matched rewrite. On false, do not apply.
  bool admit(Rule R, const llvm::MachineInstr &At);
  bool admit(Rule R, const llvm::MachineBasicBlock &At);

  /// admit() in two halves, for a rewrite by a target's hook, which may refuse:
  /// ask allows() before calling the hook, and record() only if it succeeded.
  bool allows(Rule R, const llvm::MachineInstr &At);
  void record(Rule R, const llvm::MachineInstr &At);

  /// Tells the user why a rewrite that nearly matched was not made.
  void missed(Rule R, const llvm::MachineInstr &At, llvm::StringRef Reason);
  void missed(Rule R, const llvm::MachineBasicBlock &At,
              llvm::StringRef Reason);

private:
  bool allowsAt(Rule R, const llvm::MachineBasicBlock &MBB,
                const llvm::DebugLoc &Loc);
  void recordAt(Rule R, const llvm::MachineBasicBlock &MBB,
                const llvm::DebugLoc &Loc);

  const Options &Chosen;
  RuleSet Disabled;
  bool WantsRemarks;
  bool Traces;
};

} // namespace refold

#endif
