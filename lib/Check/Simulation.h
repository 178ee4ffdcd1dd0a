// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_CHECK_SIMULATION_H
#define REFOLD_CHECK_SIMULATION_H

#include "Check/Check.h"
#include "Check/ScratchFunction.h"
#include "Check/VerifyFailure.h"
#include "Support/Witness.h"

namespace refold::check {

/// Runs both versions side by side along every path, and finds the first thing
/// that \p After does differently. \p Claims is null for a pass that leaves no
/// witness. \p NumShared virtual registers were there before the pass.
Finding simulate(const FunctionSnapshot &Before, const FunctionSnapshot &After,
                 unsigned NumShared, const Witness *Claims,
                 const llvm::MachineFunction &MF, Stage At,
                 ScratchFunction &ScratchMF);

} // namespace refold::check

#endif
