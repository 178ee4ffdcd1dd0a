// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Check/Terms.h"

using namespace llvm;

namespace refold::check {

Terms::Terms(const Program &Code, const Locations &Locs)
    : Code(Code), TRI(Locs.TRI), NumLeaves(Locs.size()) {
  All.reserve(4 * Code.Ops.size());
  Children.reserve(8 * Code.Ops.size());
  add(TermKind::Undefined, 0, {});
}

bool Terms::isOpen(Value V) const {
  while (kind(V) == TermKind::Part || kind(V) == TermKind::Extract)
    V = child(V, 0);
  return isLeaf(V);
}

Value Terms::tuple(ArrayRef<Value> Parts) {
  if (Parts.size() == 1)
    return Parts[0];
  if (all_of(Parts, [&](Value V) { return V == undefined(); }))
    return undefined();
  for (unsigned Index = 0; Index != Parts.size(); ++Index)
    if (Value V = Parts[Index]; kind(V) != TermKind::Part ||
                                data(V) != partData(Index, Parts.size()) ||
                                child(V, 0) != child(Parts[0], 0))
      return add(TermKind::Tuple, 0, Parts);
  return child(Parts[0], 0);
}

Value Terms::extract(Value Whole, unsigned SubReg) {
  if (SubReg == 0 || Whole == undefined())
    return Whole;
  if (kind(Whole) == TermKind::Insert && data(Whole) == SubReg)
    return child(Whole, 1);
  return add(TermKind::Extract, SubReg, Whole);
}

bool Terms::leavesUndefined(Value Whole, unsigned SubReg) const {
  LaneBitmask Lanes = TRI.getSubRegIndexLaneMask(SubReg);
  for (unsigned Steps = 0;
       Steps != LaneBitmask::BitWidth && kind(Whole) == TermKind::Insert &&
       (TRI.getSubRegIndexLaneMask(data(Whole)) & Lanes).none();
       ++Steps)
    Whole = child(Whole, 0);
  return Whole == undefined();
}

Value Terms::insert(Value Whole, Value Lanes, unsigned SubReg) {
  if (kind(Whole) == TermKind::Insert && data(Whole) == SubReg)
    Whole = child(Whole, 0);
  if (SubReg == 0)
    return Lanes;
  if (Lanes == undefined() && leavesUndefined(Whole, SubReg))
    return Whole;
  return add(TermKind::Insert, SubReg, {Whole, Lanes});
}

Value Terms::withChildren(Value V, ArrayRef<Value> Operands) {
  uint32_t Data = data(V);
  switch (kind(V)) {
  case TermKind::Part:
    return part(Operands[0], Data & 0xFFFF, Data >> 16);
  case TermKind::Tuple:
    return tuple(Operands);
  case TermKind::Extract:
    return extract(Operands[0], Data);
  case TermKind::Insert:
    return insert(Operands[0], Operands[1], Data);
  case TermKind::Event:
    return event(Operands[0], Operands[1]);
  default:
    return add(kind(V), Data, Operands);
  }
}

Value Terms::substitute(Value Root, uint32_t Context,
                        function_ref<Value(Location)> Lookup) {
  if (isLeaf(Root))
    return Lookup(Root);
  // A merged tail makes a term as deep as it is long, so do not recurse.
  SmallVector<Value, 16> Pending{Root};
  SmallVector<Value, 8> Operands;
  while (!Pending.empty()) {
    Value V = Pending.back();
    if (Substituted.contains({Context, V})) {
      Pending.pop_back();
      continue;
    }
    Operands.clear();
    bool Changed = false;
    uint64_t Hash = mix(uint64_t(kind(V)) + 1, data(V));
    for (unsigned Index = 0; Index != numChildren(V); ++Index) {
      Value Child = child(V, Index);
      if (isLeaf(Child))
        Operands.push_back(Lookup(Child));
      else if (auto Done = Substituted.find({Context, Child});
               Done != Substituted.end())
        Operands.push_back(Done->second);
      else {
        Pending.push_back(Child);
        continue;
      }
      Changed |= Operands.back() != Child;
      Hash = mix(Hash, Operands.back());
    }
    if (Operands.size() != numChildren(V))
      continue;
    Value Replacement = V;
    if (Changed) {
      // The shift keeps clear of DenseMap's reserved keys.
      auto [Known, IsNew] = Rebuilt.try_emplace(Hash >> 1);
      if (IsNew)
        Known->second = withChildren(V, Operands);
      Replacement = Known->second;
    }
    Substituted[{Context, V}] = Replacement;
  }
  return Substituted.lookup({Context, Root});
}

} // namespace refold::check
