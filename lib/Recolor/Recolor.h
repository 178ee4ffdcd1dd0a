// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_RECOLOR_RECOLOR_H
#define REFOLD_RECOLOR_RECOLOR_H

#include "Recolor/ColorMap.h"
#include "Support/RuleGate.h"
#include "Target/SizeModel.h"
#include "llvm/CodeGen/LiveIntervals.h"
#include "llvm/CodeGen/MachineBlockFrequencyInfo.h"
#include "llvm/CodeGen/VirtRegMap.h"

namespace refold {

struct RecolorInputs {
  llvm::LiveIntervals &LIS;
  const llvm::VirtRegMap &VRM;
  const llvm::MachineBlockFrequencyInfo &Frequencies;
  const recolor::ColorMap &Colors;
  SizeModel &Sizes;
};

/// Virtual registers, each with the physical one that it should have instead.
using Reassignments =
    llvm::SmallVector<std::pair<llvm::Register, llvm::MCRegister>, 0>;

/// Looks for an allocation with fewer copies and shorter encodings. It changes
/// nothing: the code still names virtual registers, and has no frame, so that
/// debug and unwind information come to describe whichever registers are
/// chosen.
Reassignments findBetterRegisters(const llvm::MachineFunction &MF,
                                  const RecolorInputs &In, RuleGate &Gate);

} // namespace refold

#endif
