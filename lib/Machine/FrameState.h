// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_MACHINE_FRAMESTATE_H
#define REFOLD_MACHINE_FRAMESTATE_H

#include "Machine/CodeMotionLegality.h"
#include "llvm/CodeGen/MachineBasicBlock.h"
#include <optional>

namespace refold {

/// How the stack stands at a point. Paths may join only where it is the same.
struct FrameState {
  /// Bytes pushed since entry, by the instructions that are understood.
  int64_t Depth = 0;
  /// A digest of the other instructions that built the frame.
  uint64_t Shape = 0;
  /// What the unwind directives say. It decides only where the rest has
  /// missed something, such as a callee that pops its arguments.
  int64_t CFAOffset = 0;

  bool operator==(const FrameState &Other) const {
    return Depth == Other.Depth && Shape == Other.Shape &&
           CFAOffset == Other.CFAOffset;
  }
};

/// Follows instructions' effects rather than unwind directives, which some
/// functions have only under -g. It reads only the paths that it is asked
/// about, and what it remembers no rule changes.
class FrameStates {
public:
  explicit FrameStates(const CodeMotionLegality &Motion) : Motion(Motion) {}

  /// The state in which \p Exit, a block without successors, ends; unknown if
  /// nothing reaches it.
  std::optional<FrameState> atEnd(const llvm::MachineBasicBlock &Exit);

private:
  FrameState across(const llvm::MachineBasicBlock &B) const;
  void findStart(const llvm::MachineBasicBlock &B);

  const CodeMotionLegality &Motion;
  llvm::DenseMap<const llvm::MachineBasicBlock *, FrameState> AtStart;
  llvm::DenseMap<const llvm::MachineBasicBlock *, std::optional<FrameState>>
      AtExit;
};

/// The unwind directives between \p At and the real instruction before it,
/// last first.
llvm::SmallVector<llvm::MachineInstr *, 4>
cfiBefore(llvm::MachineBasicBlock &B, llvm::MachineBasicBlock::iterator At);

bool sameCFI(llvm::ArrayRef<llvm::MachineInstr *> A,
             llvm::ArrayRef<llvm::MachineInstr *> B);

/// Those of cfiBefore() that prepare for \p At, and so go where it goes.
/// The rest describe the instruction before them.
llvm::SmallVector<llvm::MachineInstr *, 4>
leadingCFI(llvm::MachineBasicBlock &B, llvm::MachineBasicBlock::iterator At);

} // namespace refold

#endif
