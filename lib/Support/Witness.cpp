// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Support/Witness.h"

using namespace llvm;

namespace refold {

unsigned Witness::addClass() {
  Survivors.push_back(1);
  Classes.grow(Survivors.size());
  return Survivors.size() - 1;
}

unsigned Witness::classOf(Subject S) {
  auto [Known, IsNew] = Now.try_emplace(S);
  if (IsNew) {
    Known->second = addClass();
    Before.try_emplace(S, Known->second);
  }
  return Classes.findLeader(Known->second);
}

void Witness::merged(Subject Kept, Subject Dropped) {
  if (!Recording)
    return;
  unsigned A = classOf(Kept), B = classOf(Dropped);
  unsigned Count = Survivors[A] + (A == B ? 0 : Survivors[B]);
  Survivors[Classes.join(A, B)] = Count - 1;
  Now.erase(Dropped);
}

void Witness::copied(Subject Original, Subject Copy) {
  if (!Recording)
    return;
  unsigned Class = classOf(Original);
  ++Survivors[Class];
  Now[Copy] = Class;
}

void Witness::erased(Subject Gone) {
  if (!Recording)
    return;
  unsigned Class = classOf(Gone);
  assert(Survivors[Class] && "erased twice");
  --Survivors[Class];
  Now.erase(Gone);
}

void Witness::created(Subject Part) {
  if (Recording)
    Now[Part] = addClass();
}

void Witness::rewritten(Subject Original, Subject Part) {
  if (!Recording)
    return;
  Rewritten.insert(Original);
  unsigned A = classOf(Original), B = classOf(Part);
  Classes.join(A, B);
}

bool Witness::standsFor(Subject New, Subject Old) const {
  auto Is = Now.find(New);
  if (Is == Now.end())
    return New == Old;
  auto Was = Before.find(Old);
  return Was != Before.end() &&
         Classes.findLeader(Was->second) == Classes.findLeader(Is->second);
}

bool Witness::isErased(Subject Old) const {
  auto Was = Before.find(Old);
  return Was != Before.end() && !Survivors[Classes.findLeader(Was->second)];
}

const MachineBasicBlock *
Witness::replacementOf(const MachineBasicBlock *Old) const {
  // Counting the steps keeps a witness with a cycle from hanging the checker.
  for (size_t Left = Forwards.size(); Left && Forwards.count(Old); --Left)
    Old = Forwards.lookup(Old);
  return Old;
}

} // namespace refold
