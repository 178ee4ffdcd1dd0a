// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_CHECK_EXECUTOR_H
#define REFOLD_CHECK_EXECUTOR_H

#include "Check/Terms.h"

namespace refold::check {

/// The outcome of executing a chain of segments: what each location holds at
/// the end, in terms of what they held at the start.
struct Run {
  SegmentId First = 0;
  unsigned NumSegments = 0;
  uint32_t Physical = 0, VirtualBegin = 0, VirtualEnd = 0;
};

/// Executes one Program symbolically. Liveness information counts as part of
/// the meaning: a kill, a dead def and a register missing from a live-in list
/// each leave the register undefined, since later passes will act on them.
class Executor {
public:
  Executor(const Program &Code, const Locations &Locs, bool TrustLiveness,
           bool TrackFloatStatus);

  /// Executes \p NumSegments from \p First on, which must be linked by Gotos.
  Run execute(SegmentId First, unsigned NumSegments);

  Value valueAfter(const Run &R, Location L) const;
  Value physicalAfter(const Run &R, Location L) const {
    return PhysicalResults[R.Physical + L];
  }
  /// The virtual registers that \p R changes, in order.
  llvm::ArrayRef<std::pair<Location, Value>> virtualWrites(const Run &R) const {
    return llvm::ArrayRef(VirtualResults)
        .slice(R.VirtualBegin, R.VirtualEnd - R.VirtualBegin);
  }

  template <typename Visitor>
  void forEachSegment(const Run &R, Visitor Visit) const {
    for (SegmentId Id = R.First, Left = R.NumSegments; Left-- != 0;) {
      Visit(Id);
      if (Left != 0)
        Id = Code.Segments[Id].Targets[0].To;
    }
  }

  const Program &Code;
  Terms Values;

private:
  void enter(const Block &B);
  void step(const Op &Step);
  void compute(const Op &Step);
  Value read(const llvm::MachineOperand &Use);
  void write(const llvm::MachineOperand &Def, Value V);
  void set(llvm::Register Reg, Value V);
  void forget(llvm::Register Reg);
  void clobber(const uint32_t *RegMask);
  void applyKills(const Op &Step);
  void applyDeadDefs(const Op &Step);

  const Locations &Locs;
  bool TrustLiveness, TrackFloatStatus;
  std::vector<Value> State;
  llvm::SmallVector<Location, 32> WrittenVirtual;
  llvm::BitVector LiveIn;
  /// The units that the latest register mask clobbers; most calls share one.
  const uint32_t *LastMask = nullptr;
  llvm::SmallVector<Location, 64> Clobbered;

  llvm::SmallVector<Value, 0> PhysicalResults;
  llvm::SmallVector<std::pair<Location, Value>, 0> VirtualResults;
};

} // namespace refold::check

#endif
