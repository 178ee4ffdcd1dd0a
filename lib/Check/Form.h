// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_CHECK_FORM_H
#define REFOLD_CHECK_FORM_H

#include "Check/FunctionSnapshot.h"
#include "Check/VerifyFailure.h"

namespace refold::check {

/// Checks that folding has not given the code a form that later passes and the
/// unwinder misread, and that LLVM's verifier accepts.
Finding checkForm(const FunctionSnapshot &Old, const FunctionSnapshot &New,
                  const llvm::MachineFunction &MF);

/// Checks that the use-def lists hold exactly the function's register operands.
Finding checkUseLists(const llvm::MachineFunction &MF);

} // namespace refold::check

#endif
