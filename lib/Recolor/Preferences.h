// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_RECOLOR_PREFERENCES_H
#define REFOLD_RECOLOR_PREFERENCES_H

#include "Recolor/InterferenceGraph.h"
#include "Recolor/Recolor.h"

namespace refold::recolor {

/// Weights are in fractions of a byte.
constexpr int64_t Byte = 16;

/// Something that is saved if some nodes have the right colors, such as a copy
/// or the long form of an instruction.
struct Preference {
  static constexpr unsigned Size = ShortForm::MaxRegisters;

  /// If there are fewer, the last is repeated.
  NodeId Nodes[Size];
  SoftTie Tie;
  Rule Origin;
  ColorSet Sets[Size];
  int64_t Weight;
};

/// Empty if none that is unmet has a chance. \p Graph need not be connected.
/// \p Saved are the callee-saved colors.
llvm::SmallVector<Preference, 0>
findPreferences(const llvm::MachineFunction &MF, const InterferenceGraph &Graph,
                const RecolorInputs &In, ColorSet Saved, const RuleGate &Gate);

} // namespace refold::recolor

#endif
