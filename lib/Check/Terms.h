// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_CHECK_TERMS_H
#define REFOLD_CHECK_TERMS_H

#include "Check/Program.h"

namespace refold::check {

/// A symbolic value. Numbers below Locations::size() are leaves: what that
/// location held at some point, which the context names.
using Value = uint32_t;
using OpId = uint32_t;

enum class TermKind : uint8_t {
  Leaf,
  Undefined,
  Apply,      ///< Op Data on its inputs, then on memory; also its first result.
  Result,     ///< Result Data of an Apply.
  Part,       ///< One unit of a physical register's value.
  Tuple,      ///< A physical register's value, unit by unit.
  Extract,    ///< Sub-register Data of a virtual register's value.
  Insert,     ///< A value with sub-register Data replaced by a second.
  Event,      ///< A Memory history, then an Apply. Data sums Op::progress.
  FloatEvent, ///< A FloatStatus history, then an Apply.
};

/// The values of one Program. Builders simplify; nothing is ever freed.
class Terms {
public:
  Terms(const Program &Code, const Locations &Locs);

  Value undefined() const { return NumLeaves; }
  bool isLeaf(Value V) const { return V < NumLeaves; }
  /// Whether replacing leaves could change what \p V is at the top.
  bool isOpen(Value V) const;

  TermKind kind(Value V) const {
    return isLeaf(V) ? TermKind::Leaf : at(V).Kind;
  }
  uint32_t data(Value V) const { return at(V).Data; }
  unsigned numChildren(Value V) const { return at(V).NumChildren; }
  Value child(Value V, unsigned Index) const {
    return Children[at(V).FirstChild + Index];
  }
  const Op &op(Value Apply) const { return Code.Ops[data(Apply)]; }
  uint32_t progress(Value History) const {
    return kind(History) == TermKind::Event ? data(History) : 0;
  }
  size_t size() const { return NumLeaves + All.size(); }

  Value apply(OpId Step, llvm::ArrayRef<Value> Inputs) {
    return add(TermKind::Apply, Step, Inputs);
  }
  Value result(Value Apply, unsigned Index) {
    return Index == 0 ? Apply : add(TermKind::Result, Index, Apply);
  }
  Value part(Value Whole, unsigned Index, unsigned Count) {
    if (Count == 1 || Whole == undefined())
      return Whole;
    if (kind(Whole) == TermKind::Tuple && numChildren(Whole) == Count)
      return child(Whole, Index);
    return add(TermKind::Part, partData(Index, Count), Whole);
  }
  Value tuple(llvm::ArrayRef<Value> Parts);
  Value extract(Value Whole, unsigned SubReg);
  Value insert(Value Whole, Value Lanes, unsigned SubReg);
  Value event(Value History, Value Apply) {
    return add(TermKind::Event, progress(History) + op(Apply).progress(),
               {History, Apply});
  }
  Value floatEvent(Value History, Value Apply) {
    return add(TermKind::FloatEvent, 0, {History, Apply});
  }

  /// \p V with each leaf replaced by what \p Lookup gives. Calls with one
  /// \p Context must have one Lookup: they share their work.
  Value substitute(Value V, uint32_t Context,
                   llvm::function_ref<Value(Location)> Lookup);

private:
  struct Term {
    TermKind Kind;
    uint32_t Data, FirstChild, NumChildren;
  };

  static uint32_t partData(unsigned Index, unsigned Count) {
    return Count << 16 | Index;
  }
  const Term &at(Value V) const { return All[V - NumLeaves]; }
  Value add(TermKind Kind, uint32_t Data, llvm::ArrayRef<Value> Operands) {
    size_t First = Children.size();
    All.push_back({Kind, Data, uint32_t(First), uint32_t(Operands.size())});
    Children.resize_for_overwrite(First + Operands.size());
    Value *Slot = Children.data() + First;
    for (Value Operand : Operands)
      *Slot++ = Operand;
    return size() - 1;
  }
  Value withChildren(Value V, llvm::ArrayRef<Value> Operands);

  bool leavesUndefined(Value Whole, unsigned SubReg) const;

  const Program &Code;
  const llvm::TargetRegisterInfo &TRI;
  uint32_t NumLeaves;
  llvm::SmallVector<Term, 0> All;
  llvm::SmallVector<Value, 0> Children;
  llvm::DenseMap<std::pair<uint32_t, Value>, Value> Substituted;
  /// Results of substitution by their hash, so that going round a loop gives
  /// the same Value again.
  llvm::DenseMap<uint64_t, Value> Rebuilt;
};

} // namespace refold::check

#endif
