// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_CHECK_INSTRPAIRING_H
#define REFOLD_CHECK_INSTRPAIRING_H

#include "Check/AttributeRefinement.h"
#include "Check/Disjointness.h"
#include "Check/RegisterFile.h"
#include "Support/Witness.h"

namespace refold::check {

/// Indexes the two versions.
enum Side : uint8_t { Old, New };

/// Old values that the new code no longer has carry one of these offsets.
constexpr Value OverwrittenMark = 1 << (ResultBits - 2);
constexpr Value DiscardedMark = 1 << (ResultBits - 1);

/// One run of a step.
struct Execution {
  const Op *Step;
  llvm::ArrayRef<Value> Inputs;
  Value Result;
  unsigned Time;
};

/// Both versions' registers on one pair of paths, and how far either is ahead.
struct PairedState {
  explicit PairedState(ValueContext &Context)
      : Registers{RegisterFile(Context), RegisterFile(Context)} {}

  bool isLevel() const {
    return Unpaired[Old].empty() && Unpaired[New].empty();
  }

  RegisterFile Registers[2];
  /// What one version has run and the other has not, in order.
  llvm::SmallVector<Execution, 4> Unpaired[2];
  /// Old executions that were paired ahead of one that is unpaired, each with
  /// its partner's time.
  llvm::SmallVector<std::pair<Execution, unsigned>, 0> Reordered;
};

/// Pairs each execution of an old step with one of a new step that has the same
/// shape and inputs, and so the same results. Pairs may change order only if
/// neither can see the other's effects.
class InstrPairing {
public:
  /// Without a \p Claims, any two steps that fit are taken to belong together.
  InstrPairing(const Program &OldCode, const Program &NewCode,
               ValueContext &Context, const Witness *Claims,
               AttributeRefinement &Attributes, const llvm::MachineFunction &MF,
               ScratchFunction &ScratchMF);

  /// Runs one or both of \p Next, of which one may be null, and nulls those
  /// that it did not run.
  Finding advance(PairedState &State, const Op *(&Next)[2]);

  /// Whether two steps that end their segments decide alike, or else why not.
  Finding compareDecisions(PairedState &State, const Op &Was, const Op &Is);
  /// Runs those two, which were the last to be compared.
  Finding runDecisions(PairedState &State, const Op &Was, const Op &Is);

  /// Drops the unpaired old executions, since nothing sinks past a branch.
  Finding dropUnpairedOld(PairedState &State, Finding &Doubt);
  /// Drops the unpaired new executions that are harmless, and either dead or
  /// \p AtEnd.
  void dropSpeculated(PairedState &State, bool AtEnd);
  /// Why the unpaired executions have no partners, if there are any.
  Finding explain(const PairedState &State) const;

private:
  llvm::StringRef difference(const Execution &Was, const Execution &Is) const;
  bool areRelated(const Op &Was, const Op &Is) const;
  bool fits(const Execution &Was, const Execution &Is) const;
  Execution read(const PairedState &State, Side S, const Op &Step);
  Execution keep(Execution E);
  Finding pair(PairedState &State, const Execution &Was, const Execution &Is);
  llvm::StringRef conflict(const Execution &A, const Execution &B);
  Values byOperand(const Execution &E) const;
  bool mayVanish(const Op &Step) const;
  bool isHarmless(const Op &Step);

  const Program *Code[2];
  ValueContext &Context;
  const Witness *Claims;
  AttributeRefinement &Attributes;
  Disjointness Accesses;
  const llvm::MachineFunction &MF;
  /// The function clears registers, so that even dead values matter.
  bool KeepsDeadValues;
  unsigned Clock = 0;
  Values Inputs[2];
  llvm::BumpPtrAllocator Storage;
};

} // namespace refold::check

#endif
