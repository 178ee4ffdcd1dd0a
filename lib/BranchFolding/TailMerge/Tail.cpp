// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "BranchFolding/TailMerge/Tail.h"

using namespace llvm;

namespace refold {

/// How far above the tail an instruction is looked for.
static constexpr unsigned Window = 8;

static MachineInstr *realInstrBefore(MachineBasicBlock &B,
                                     MachineBasicBlock::iterator At) {
  while (At != B.begin())
    if (!dependsOnDebugInfo(*--At))
      return &*At;
  return nullptr;
}

Tail::Tail(MachineBasicBlock &B, MachineBasicBlock::iterator BodyEnd)
    : Owner(&B), Cuts{{0, BodyEnd}}, Cursor(realInstrBefore(B, BodyEnd)) {}

MachineInstr *Tail::above(MachineInstr *MI) const {
  return realInstrBefore(*Owner, MI);
}

MachineInstr *Tail::next() const {
  return Skipped.empty() ? Cursor : Skipped.front();
}

void Tail::nearby(const CodeMotionLegality &Motion,
                  SmallVectorImpl<MachineInstr *> &Result) const {
  Result.assign(Skipped.begin(), Skipped.end());
  for (MachineInstr *MI = Cursor;
       MI && Result.size() < Window && !Motion.isBarrier(*MI); MI = above(MI))
    Result.push_back(MI);
}

bool Tail::canSink(const CodeMotionLegality &Motion, MachineInstr &MI) const {
  SmallVector<MachineInstr *, Window> Crossed;
  for (MachineInstr *Other : Skipped) {
    if (Other == &MI)
      break;
    Crossed.push_back(Other);
  }
  if (Crossed.size() == Skipped.size())
    for (MachineInstr *Other = Cursor; Other != &MI; Other = above(Other))
      Crossed.push_back(Other);
  if (Crossed.empty())
    return true;
  std::reverse(Crossed.begin(), Crossed.end());
  return require(Motion.isMovable(MI) && Motion.maySinkBelow(MI, Crossed),
                 "it depends on an instruction that stays in the head");
}

void Tail::take(MachineInstr &MI) {
  bool InPlace = &MI == Cursor && isContiguous(Taken.size());
  InOrder += InPlace && InOrder == Taken.size();
  if (auto *Found = find(Skipped, &MI); Found != Skipped.end()) {
    Skipped.erase(Found);
  } else {
    for (; Cursor != &MI; Cursor = above(Cursor))
      Skipped.push_back(Cursor);
    Cursor = above(Cursor);
    Highest = &MI;
  }
  Taken.push_back(&MI);

  Cut Last = Cuts.back();
  if (!InPlace && Skipped.empty() && !EnclosesCFI)
    EnclosesCFI = std::count_if(MachineBasicBlock::iterator(Highest), Last.At,
                                std::mem_fn(&MachineInstr::isCFIInstruction)) !=
                  int(refold::cfiBefore(*Owner, Last.At).size());
  Cuts.push_back(Skipped.empty() && !EnclosesCFI
                     ? Cut{unsigned(Taken.size()), Highest}
                     : Last);
}

SmallVector<MachineInstr *, 4> Tail::cfiBefore() const {
  if (!isContiguous(Taken.size()))
    return {};
  return refold::cfiBefore(*Owner, boundary(Taken.size()));
}

MachineBasicBlock::iterator Tail::gather(const CodeMotionLegality &Motion,
                                         unsigned Length) {
  MachineBasicBlock::iterator Start = boundary(0);
  auto Enclose = [&](ArrayRef<MachineInstr *> Directives) {
    if (!Directives.empty())
      Start = Directives.back();
  };
  // Only the order of taking is known to be right for every copy, so even
  // instructions that are together already are put into it.
  for (auto [Index, MI] : enumerate(taken(Length))) {
    if (!isContiguous(Index) || !isContiguous(Index + 1)) {
      if (isContiguous(Index))
        Enclose(refold::cfiBefore(*Owner, Start));
      Motion.noteSinkBelow(*MI, std::next(MachineBasicBlock::iterator(MI)),
                           Start);
      Owner->splice(Start, Owner, MI);
    }
    Start = MI;
  }
  if (isContiguous(Length))
    Enclose(leadingCFI(*Owner, Start));
  return Start;
}

void Tail::moveTo(MachineBasicBlock &B, unsigned Length,
                  MachineBasicBlock::iterator NewBodyEnd) {
  Owner = &B;
  Taken.truncate(Length);
  InOrder = Length;
  Cuts = {{0, NewBodyEnd}};
  for (MachineInstr *MI : Taken)
    Cuts.push_back({unsigned(Cuts.size()), MI});
  Skipped.clear();
  Cursor = nullptr;
}

} // namespace refold
