// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_POWERPC_TIMING_H
#define REFOLD_POWERPC_TIMING_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include <vector>

namespace refold::ppc {

/// Numbers a value within one trace.
using ValueID = unsigned;

/// An instruction, real or proposed, reduced to what decides its timing.
struct Work {
  /// Null for one that will cost nothing, such as a copy.
  const llvm::MCSchedClassDesc *Class = nullptr;
  llvm::SmallVector<ValueID, 2> Defs;
  llvm::SmallVector<ValueID, 3> Uses;
  bool Loads = false, Stores = false;
};

/// Straight-line code in SSA form. A value that it does not define is ready
/// from the start.
struct Trace {
  std::vector<Work> Body;
  unsigned NumValues = 0;
  bool Repeats = false;
  /// In the next iteration, the first value is what the second is now.
  llvm::SmallVector<std::pair<ValueID, ValueID>, 8> Carried;
};

/// When each value would be ready if only dependences held work back.
class Arrivals {
public:
  Arrivals(const llvm::MCSubtargetInfo &STI, unsigned NumValues)
      : STI(&STI), Values(NumValues) {}

  /// The first cycle in which \p Reader can have \p V.
  int of(ValueID V, const llvm::MCSchedClassDesc *Reader = nullptr) const;
  int start(const Work &W) const;
  /// Returns the cycle in which \p W ends.
  int define(const Work &W, int Start);
  int add(const Work &W) { return define(W, start(W)); }
  void nextIteration(const Trace &T);

private:
  struct Value {
    int Cycle = 0;
    /// Selects the bypass, if any, from its producer to a reader.
    unsigned WriteKind = 0;
  };
  const llvm::MCSubtargetInfo *STI;
  std::vector<Value> Values;
};

/// The schedulers have yet to run. They mostly start the longest paths first,
/// but keep the order where they expect the processor to hide the latency, or
/// run short of registers.
enum class Schedule { LongestPathFirst, AsWritten };

/// The cycles that one pass through \p T takes on the subtarget's model of an
/// out-of-order core; for a loop, in the steady state.
double estimateCycles(const llvm::MCSubtargetInfo &STI, const Trace &T,
                      Schedule Assumed);

/// The cycles that an iteration of \p T takes if only the values that it
/// carries to the next hold it back.
double recurrenceCycles(const llvm::MCSubtargetInfo &STI, const Trace &T);

} // namespace refold::ppc

#endif
