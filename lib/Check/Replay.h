// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_CHECK_REPLAY_H
#define REFOLD_CHECK_REPLAY_H

#include "Check/FunctionSnapshot.h"
#include "Support/Witness.h"

namespace refold::check {

class ScratchFunction;

/// Two-address lowering may commute, convert or unfold an instruction, which
/// only the target can vouch for. For each tied instruction of \p Old that does
/// not reappear in \p New (of those that \p Claims names, if given), asks the
/// target's hooks what it can become, and puts the answer that resembles \p New
/// in its place. Whatever the hooks did not produce stays as it was, for the
/// proof to reject. Returns nothing if there is nothing to replace.
std::optional<FunctionSnapshot>
replayTargetHooks(const FunctionSnapshot &Old, const FunctionSnapshot &New,
                  const Witness *Claims, ScratchFunction &ScratchMF,
                  const llvm::TargetSubtargetInfo &Target);

} // namespace refold::check

#endif
