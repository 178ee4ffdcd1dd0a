// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_SUPPORT_WITNESS_H
#define REFOLD_SUPPORT_WITNESS_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/CodeGen/MachineBasicBlock.h"

namespace refold {

/// What the rules say that they did to one function. It tells the checker which
/// things to compare, and the checker takes nothing else from it: a wrong
/// witness can only make a proof fail.
class Witness {
public:
  /// An instruction, or the conditional branch that a block had at the start.
  /// It may have been freed, so it is never dereferenced.
  using Subject = const void *;

  /// Without \p Recording, every note is ignored.
  explicit Witness(bool Recording) : Recording(Recording) {}

  /// \p Kept now does the work of \p Dropped too.
  void merged(Subject Kept, Subject Dropped);
  /// \p Copy is new, and does the work of \p Original on some paths.
  void copied(Subject Original, Subject Copy);
  void erased(Subject Gone);
  /// \p Part is new, though it may have the address of one that is gone.
  void created(Subject Part);
  /// The target gave \p Original another form, which \p Part is, or is part of.
  void rewritten(Subject Original, Subject Part);
  /// A value has moved into \p Reg from another register.
  void renamedTo(llvm::Register Reg) {
    if (Recording)
      NewNames.insert(Reg);
  }
  /// What led to \p From now leads to \p To.
  void forwarded(const llvm::MachineBasicBlock &From,
                 const llvm::MachineBasicBlock &To) {
    if (Recording)
      Forwards[&From] = &To;
  }

  // For the checker. \p Old is from before the pass, and \p New from after it.
  bool standsFor(Subject New, Subject Old) const;
  bool isErased(Subject Old) const;
  bool isRewritten(Subject Old) const { return Rewritten.contains(Old); }
  const llvm::DenseSet<llvm::Register> &newNames() const { return NewNames; }
  const llvm::MachineBasicBlock *
  replacementOf(const llvm::MachineBasicBlock *Old) const;

private:
  unsigned addClass();
  unsigned classOf(Subject S);

  bool Recording;
  llvm::IntEqClasses Classes;
  /// By leader: how many members of a class are still in the function.
  llvm::SmallVector<unsigned, 0> Survivors;
  /// An address may be used again, so it has a class then and a class now.
  llvm::DenseMap<Subject, unsigned> Before, Now;
  llvm::DenseSet<Subject> Rewritten;
  llvm::DenseSet<llvm::Register> NewNames;
  llvm::DenseMap<const llvm::MachineBasicBlock *,
                 const llvm::MachineBasicBlock *>
      Forwards;
};

} // namespace refold

#endif
