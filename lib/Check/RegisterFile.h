// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_CHECK_REGISTERFILE_H
#define REFOLD_CHECK_REGISTERFILE_H

#include "Check/Locations.h"
#include "Check/Program.h"
#include "llvm/ADT/DenseMap.h"

namespace refold::check {

/// A symbolic value: equal numbers are equal values. The bits from ResultBits
/// up say which step made it, and those below which of its results and units it
/// is.
using Value = uint64_t;
using Values = llvm::SmallVector<Value, 16>;
constexpr Value Undefined = 0;
constexpr unsigned ResultBits = 24;

/// What \p L held at the last cut point.
inline Value initialValue(Location L) { return Value(L) << ResultBits; }

/// What the register files of one comparison share.
struct ValueContext {
  ValueContext(const Locations &Locs, bool TrustsLiveness, Stage At);

  Value newResult() { return ++LastStep << ResultBits; }
  Value extract(Value Whole, unsigned SubReg) const;
  Value insert(Value Whole, Value Lanes, unsigned SubReg);

  const Locations &Locs;
  bool TrustsLiveness;
  Stage At;
  /// Lowering a tie may turn a virtual input into a physical one. Later, inputs
  /// are read unit by unit, since some units may be undefined.
  bool readsWholeRegisters() const { return At == Stage::TwoAddress; }
  llvm::SmallVector<Value, 0> Initial;

private:
  struct Insertion {
    Value Whole, Lanes;
    unsigned SubReg;
  };

  Value LastStep;
  llvm::DenseMap<Value, Insertion> Insertions;
};

/// What one version's registers hold. Liveness information counts as part of
/// the meaning: a kill, a dead def and a register missing from a live-in list
/// each leave the register undefined, since later passes will act on them.
class RegisterFile {
public:
  explicit RegisterFile(ValueContext &Context) : Context(&Context) {}

  /// Gives every location its initial value.
  void reset() {
    Physical = Context->Initial;
    Virtual.clear();
  }
  Value get(Location L) const;
  void set(Location L, Value V) {
    (L < Physical.size() ? Physical[L] : Virtual[L]) = V;
  }

  void enter(const Block &B);
  void readInputs(const Op &Step, Values &Inputs) const;
  /// Carries out a step whose results are numbered from \p Result.
  void compute(const Op &Step, Value Result);
  void transfer(const Op &Step);

  llvm::SmallVector<Value, 0> Physical;
  /// Those that have been set since the last reset.
  llvm::SmallDenseMap<Location, Value, 16> Virtual;

private:
  Value read(const llvm::MachineOperand &Use) const;
  void write(const llvm::MachineOperand &Def, Value V);
  void forget(llvm::Register Reg);
  void applyKills(const Op &Step);
  void applyDeadDefs(const Op &Step);

  ValueContext *Context;
};

} // namespace refold::check

#endif
