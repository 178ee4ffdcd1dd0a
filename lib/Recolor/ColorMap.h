// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_RECOLOR_COLORMAP_H
#define REFOLD_RECOLOR_COLORMAP_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include <array>

namespace refold::recolor {

/// A register of one of the target's banks, with all that overlap it: 32 times
/// the bank's number, plus the register's encoding.
using Color = uint8_t;
using ColorSet = uint64_t;
constexpr unsigned BankSize = 32, NumColors = 64;

inline ColorSet setOf(Color C) { return ColorSet(1) << C; }

template <typename Fn> void forEachColor(ColorSet Set, Fn Visit) {
  for (; Set; Set &= Set - 1)
    Visit(Color(llvm::countr_zero(Set)));
}

/// Translates between one subtarget's registers and colors.
class ColorMap {
public:
  explicit ColorMap(const llvm::MachineFunction &MF);

  /// The colors that \p Reg overlaps.
  ColorSet colorsOf(llvm::MCRegister Reg) const { return Overlaps[Reg.id()]; }
  llvm::MCRegister registerOf(Color C) const { return Registers[C]; }
  /// The colors that some operand of \p MF names.
  ColorSet namedIn(const llvm::MachineFunction &MF) const;

private:
  std::vector<ColorSet> Overlaps;
  std::array<llvm::MCRegister, NumColors> Registers = {};
  std::vector<llvm::MCPhysReg> Colored;
};

} // namespace refold::recolor

#endif
