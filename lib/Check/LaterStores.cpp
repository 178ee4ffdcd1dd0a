// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Check/LaterStores.h"

using namespace llvm;

namespace refold::check {

constexpr unsigned MaxSteps = 128;

const Segment &LaterStores::segmentOf(OpId Step) {
  if (SegmentOf.empty()) {
    SegmentOf.resize(Old.Ops.size());
    for (auto [Id, S] : enumerate(Old.Segments))
      std::fill(SegmentOf.begin() + S.Begin, SegmentOf.begin() + S.End, Id);
  }
  return Old.Segments[SegmentOf[Step]];
}

SmallVector<OpId, 2> LaterStores::after(OpId Load, Shape Function) {
  SmallVector<OpId, 2> Found;
  const Segment *In = &segmentOf(Load);
  OpId Next = Load + 1;
  for (unsigned Steps = 0; Steps != MaxSteps; ++Steps) {
    if (Next == In->End) {
      if (In->Ends != Ending::Goto)
        break;
      In = &Old.Segments[In->Targets[0].To];
      Next = In->Begin;
      continue;
    }
    const Op &Step = Old.Ops[Next];
    if (Step.Does > Effect::Load && Step.Does != Effect::Store)
      break;
    if (Step.Does == Effect::Store && Step.Function == Function)
      Found.push_back(Next);
    ++Next;
  }
  return Found;
}

void LaterStores::notePair(OpId OldStore, OpId NewStore) {
  Partner.resize(Old.Ops.size(), Unpaired);
  OpId &Known = Partner[OldStore];
  Known = Known == Unpaired || Known == NewStore ? NewStore : Several;
}

bool LaterStores::becameOnly(OpId OldStore, OpId NewStore) const {
  return !Partner.empty() && Partner[OldStore] == NewStore;
}

} // namespace refold::check
