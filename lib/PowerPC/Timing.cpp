// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A small model of an out-of-order core: instructions enter a window in order,
// a few in each cycle, start when their inputs and units are free, and leave in
// order. The window matters as much as the units do. Once it is full, an extra
// instruction delays the rest even if a unit is idle.

#include "PowerPC/Timing.h"
#include "llvm/ADT/STLExtras.h"
#include <deque>
#include <numeric>

using namespace llvm;

namespace refold::ppc {

static const MCWriteLatencyEntry *firstWrite(const MCSubtargetInfo &STI,
                                             const MCSchedClassDesc *Class) {
  return Class && Class->NumWriteLatencyEntries
             ? STI.getWriteLatencyEntry(Class, 0)
             : nullptr;
}

static int latencyOf(const MCSubtargetInfo &STI, const Work &W) {
  const MCWriteLatencyEntry *Write = firstWrite(STI, W.Class);
  return Write ? std::max<int>(Write->Cycles, 1) : W.Class != nullptr;
}

int Arrivals::of(ValueID V, const MCSchedClassDesc *Reader) const {
  if (V >= Values.size())
    return 0;
  // PowerPC's models give all the inputs of an instruction the same bypasses.
  bool Bypass = Reader && Reader->NumReadAdvanceEntries;
  return Values[V].Cycle -
         (Bypass ? STI->getReadAdvanceCycles(Reader, 0, Values[V].WriteKind)
                 : 0);
}

int Arrivals::start(const Work &W) const {
  int Cycle = 0;
  for (ValueID V : W.Uses)
    Cycle = std::max(Cycle, of(V, W.Class));
  return Cycle;
}

int Arrivals::define(const Work &W, int Start) {
  Value Result{Start + latencyOf(*STI, W)};
  if (const MCWriteLatencyEntry *Write = firstWrite(*STI, W.Class))
    Result.WriteKind = Write->WriteResourceID;
  else if (!W.Class && W.Uses.size() == 1)
    Result.WriteKind = Values[W.Uses[0]].WriteKind;
  for (auto [Index, V] : enumerate(W.Defs)) {
    if (V >= Values.size())
      Values.resize(V + 1);
    // A second result is the address that an update form advances.
    Values[V] = Index == 0 ? Result : Value{Start + 2};
  }
  return Result.Cycle;
}

void Arrivals::nextIteration(const Trace &T) {
  SmallVector<Value, 8> Next;
  for (auto [To, From] : T.Carried)
    Next.push_back(Values[From]);
  for (auto [Pair, V] : zip_equal(T.Carried, Next))
    Values[Pair.first] = V;
}

namespace {

class Core {
public:
  Core(const MCSubtargetInfo &STI, const Trace &T)
      : STI(STI), Model(STI.getSchedModel()), Ready(STI, T.NumValues) {}

  void execute(const Work &W);
  void nextIteration(const Trace &T) { Ready.nextIteration(T); }
  int elapsed() const { return LastRetired; }

private:
  int dispatch(unsigned MicroOps);
  int reserveUnits(const MCSchedClassDesc &Class, int Earliest);
  uint8_t &busy(int Cycle, unsigned Unit);

  const MCSubtargetInfo &STI;
  const MCSchedModel &Model;
  Arrivals Ready;
  /// When each micro-operation in the window retires, oldest first.
  std::deque<int> Window;
  std::vector<uint8_t> Busy;
  int DispatchCycle = 0, LastRetired = 0;
  unsigned Dispatched = 0;
};

} // namespace

int Core::dispatch(unsigned MicroOps) {
  int Cycle = DispatchCycle + (Dispatched + MicroOps > Model.IssueWidth);
  for (; !Window.empty() && Window.size() + MicroOps > Model.MicroOpBufferSize;
       Window.pop_front())
    Cycle = std::max(Cycle, Window.front());
  Dispatched = (Cycle == DispatchCycle ? Dispatched : 0) + MicroOps;
  return DispatchCycle = Cycle;
}

uint8_t &Core::busy(int Cycle, unsigned Unit) {
  size_t Index = size_t(Cycle) * Model.getNumProcResourceKinds() + Unit;
  if (Index >= Busy.size())
    Busy.resize(2 * Index + 1);
  return Busy[Index];
}

int Core::reserveUnits(const MCSchedClassDesc &Class, int Earliest) {
  ArrayRef Needs(STI.getWriteProcResBegin(&Class),
                 STI.getWriteProcResEnd(&Class));
  auto Blocks = [&](const MCWriteProcResEntry &Need) {
    return busy(Earliest, Need.ProcResourceIdx) >=
           Model.getProcResource(Need.ProcResourceIdx)->NumUnits;
  };
  while (any_of(Needs, Blocks))
    ++Earliest;
  for (const MCWriteProcResEntry &Need : Needs)
    for (int Held = 0; Held != Need.ReleaseAtCycle; ++Held)
      ++busy(Earliest + Held, Need.ProcResourceIdx);
  return Earliest;
}

void Core::execute(const Work &W) {
  if (!W.Class) {
    Ready.add(W);
    return;
  }
  unsigned MicroOps = std::max<unsigned>(W.Class->NumMicroOps, 1);
  int Earliest = std::max(dispatch(MicroOps) + 1, Ready.start(W));
  int End = Ready.define(W, reserveUnits(*W.Class, Earliest));
  LastRetired = std::max(LastRetired, End + 1);
  Window.insert(Window.end(), MicroOps, LastRetired);
}

static std::vector<unsigned> arrange(const MCSubtargetInfo &STI, const Trace &T,
                                     Schedule Assumed) {
  std::vector<unsigned> Order(T.Body.size());
  std::iota(Order.begin(), Order.end(), 0);
  if (Assumed == Schedule::AsWritten)
    return Order;

  // The longest path from each value and instruction to the end.
  std::vector<int> OfValue(T.NumValues), OfWork(T.Body.size());
  int OfLaterLoads = 0;
  for (unsigned I = T.Body.size(); I--;) {
    // In loops, the schedulers can seldom move a load above a store.
    if (T.Repeats && T.Body[I].Stores)
      OfWork[I] = OfLaterLoads;
    for (ValueID V : T.Body[I].Defs)
      OfWork[I] = std::max(OfWork[I], OfValue[V]);
    OfWork[I] += latencyOf(STI, T.Body[I]);
    for (ValueID V : T.Body[I].Uses)
      OfValue[V] = std::max(OfValue[V], OfWork[I]);
    if (T.Body[I].Loads)
      OfLaterLoads = std::max(OfLaterLoads, OfWork[I]);
  }
  sort(Order, [&](unsigned A, unsigned B) {
    return std::pair(-OfWork[A], A) < std::pair(-OfWork[B], B);
  });
  return Order;
}

double estimateCycles(const MCSubtargetInfo &STI, const Trace &T,
                      Schedule Assumed) {
  std::vector<unsigned> Order = arrange(STI, T, Assumed);
  Core Machine(STI, T);
  auto Iterate = [&](unsigned Times) {
    for (; Times; --Times) {
      for (unsigned I : Order)
        Machine.execute(T.Body[I]);
      Machine.nextIteration(T);
    }
    return Machine.elapsed();
  };
  if (!T.Repeats)
    return Iterate(1);
  // Enough iterations to fill the window twice, then as many again to measure.
  size_t Window = STI.getSchedModel().MicroOpBufferSize;
  unsigned Times = 2 + 2 * Window / Order.size();
  int Warm = Iterate(Times);
  return double(Iterate(Times) - Warm) / Times;
}

double recurrenceCycles(const MCSubtargetInfo &STI, const Trace &T) {
  if (T.Carried.empty())
    return 0;
  constexpr unsigned Times = 4;
  Arrivals Ready(STI, T.NumValues);
  auto Iterate = [&] {
    int End = 0;
    for (unsigned I = 0; I != Times; ++I) {
      for (const Work &W : T.Body)
        End = std::max(End, Ready.add(W));
      Ready.nextIteration(T);
    }
    return End;
  };
  int Warm = Iterate();
  return double(Iterate() - Warm) / Times;
}

} // namespace refold::ppc
