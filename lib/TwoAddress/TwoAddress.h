// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_TWOADDRESS_TWOADDRESS_H
#define REFOLD_TWOADDRESS_TWOADDRESS_H

namespace llvm {
class LiveIntervals;
class LiveVariables;
class MachineFunction;
class MachineLoopInfo;
class SlotIndexes;
} // namespace llvm

namespace refold {
class RuleGate;
class Witness;

/// The analyses that happen to exist. Any may be null; all are kept exact.
struct TwoAddressAnalyses {
  llvm::LiveVariables *Variables = nullptr;
  llvm::LiveIntervals *Intervals = nullptr;
  llvm::SlotIndexes *Indexes = nullptr;
  const llvm::MachineLoopInfo *Loops = nullptr;
};

/// Takes \p MF out of SSA form: afterwards every tied use names the register of
/// its def, and no REG_SEQUENCE or INSERT_SUBREG is left. With \p Improve,
/// first rearranges the code so that fewer of the copies this takes will
/// survive. Returns whether any instruction changed.
bool lowerTwoAddress(llvm::MachineFunction &MF,
                     const TwoAddressAnalyses &Analyses, RuleGate &Gate,
                     Witness &Claims, bool Improve);

} // namespace refold

#endif
