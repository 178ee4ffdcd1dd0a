// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_POWERPC_SUMS_H
#define REFOLD_POWERPC_SUMS_H

#include "PowerPC/Arithmetic.h"
#include "Support/RuleGate.h"

namespace refold::ppc {

/// A run of instructions in one block, without the debug ones. A position is an
/// index into it.
using Stretch = llvm::ArrayRef<llvm::MachineInstr *>;

/// One value, or the product of two, added or subtracted.
struct Term {
  llvm::SmallVector<llvm::MachineOperand, 2> Factors;
  bool Negative;
  /// Of the instruction that reads the factors now.
  unsigned Position;

  bool isProduct() const { return Factors.size() == 2; }
};

/// A tree of instructions, flattened. Only its root's result is used elsewhere.
struct Sum {
  const Family *Kin;
  llvm::SmallVector<Term, 8> Terms;
  /// Ascending, so the root is last.
  llvm::SmallVector<unsigned, 8> Positions;
};

/// The sums in \p Code that can be grouped in more than one way, by root.
std::vector<Sum> findSums(Stretch Code, const RuleGate &Gate);

/// One instruction of a regrouped sum.
struct Step {
  Operation Does;
  /// In buildArithmetic()'s order. Below the number of terms, an input is all
  /// the factors of that term; from there on, the result of an earlier step.
  llvm::SmallVector<unsigned, 2> Inputs;
  /// It takes the place of the instruction here, where its inputs exist.
  unsigned Position;
};

using Recipe = llvm::SmallVector<Step, 8>;

/// Groups \p S so that late terms come last, given the cycle in which each is
/// ready and the cycles that a step takes. It uses the fewest instructions
/// possible plus \p Extra, each of which starts one more chain. Empty if there
/// is no such grouping.
Recipe group(const Sum &S, llvm::ArrayRef<int> Ready, int Latency,
             unsigned Extra);

/// Replaces \p S's instructions by \p Steps. Readers change order, so the
/// caller must clear the kill flags in \p Code.
void applyRecipe(Stretch Code, const Sum &S, const Recipe &Steps);

} // namespace refold::ppc

#endif
