// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Check/Relation.h"

using namespace llvm;

namespace refold::check {

Relation::Relation(const PairedState &State, ArrayRef<Location> Renamed,
                   Location End) {
  const RegisterFile &Was = State.Registers[Old], &Is = State.Registers[New];
  auto Note = [&](Location L, Value Had) {
    Value Has = Is.get(L);
    // Nothing would ever take a dead virtual register off the list.
    if (Had == Has || L >= End ||
        (Had == Undefined && L >= Was.Physical.size()))
      return;
    Location Place = Has == Undefined ? Discarded : Overwritten;
    if (Had == Undefined)
      Place = Unneeded;
    else if (const auto *Found =
                 find_if(Renamed, [&](Location M) { return Is.get(M) == Had; });
             Found != Renamed.end())
      Place = *Found;
    else if (Had % (1 << ResultBits) == DiscardedMark)
      Place = Discarded;
    Exceptions.emplace_back(L, Place);
  };
  // Comparing many at once is much quicker, and most are equal.
  constexpr Location Stride = 16;
  for (Location From = 0; From < Was.Physical.size(); From += Stride) {
    ArrayRef<Value> Had =
        ArrayRef(Was.Physical).drop_front(From).take_front(Stride);
    if (Had != ArrayRef(Is.Physical).slice(From, Had.size()))
      for (Location L = From; L != From + Had.size(); ++L)
        if (Was.Physical[L] != Is.Physical[L])
          Note(L, Was.Physical[L]);
  }
  for (auto [L, Had] : Was.Virtual)
    Note(L, Had);
  for (Location L : make_first_range(Is.Virtual))
    if (!Was.Virtual.count(L))
      Note(L, initialValue(L));
  sort(Exceptions);
}

void Relation::restrictTo(const BitVector &Live) {
  for (auto &[L, Place] : Exceptions)
    if (L < Live.size() && !Live[L])
      Place = L;
  erase_if(Exceptions, [](auto Pair) { return Pair.first == Pair.second; });
}

bool Relation::meet(const Relation &Other) {
  if (Exceptions == Other.Exceptions)
    return false;
  decltype(Exceptions) Common;
  using Rest = ArrayRef<std::pair<Location, Location>>;
  for (Rest Mine = Exceptions, Theirs = Other.Exceptions;
       !Mine.empty() || !Theirs.empty();) {
    Location L = std::min(Mine.empty() ? ~0U : Mine[0].first,
                          Theirs.empty() ? ~0U : Theirs[0].first);
    auto Take = [L](Rest &From) {
      if (From.empty() || From[0].first != L)
        return L;
      return std::exchange(From, From.drop_front())[0].second;
    };
    Location A = Take(Mine), B = Take(Theirs), Place = std::max(A, B);
    if (A != B && A != Unneeded && B != Unneeded)
      Place = std::max(Place, Overwritten);
    if (Place != L)
      Common.emplace_back(L, Place);
  }
  std::swap(Exceptions, Common);
  return Exceptions != Common;
}

void Relation::assume(PairedState &State) const {
  static_assert(Unneeded == Undefined, "initialValue() must keep that");
  for (Side S : {Old, New}) {
    State.Registers[S].reset();
    State.Unpaired[S].clear();
  }
  State.Reordered.clear();
  for (auto [L, Place] : Exceptions)
    State.Registers[Old].set(
        L, Place < Overwritten
               ? initialValue(Place)
               : initialValue(L) +
                     (Place == Discarded ? DiscardedMark : OverwrittenMark));
}

} // namespace refold::check
