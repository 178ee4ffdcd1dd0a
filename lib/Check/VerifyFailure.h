// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_CHECK_VERIFYFAILURE_H
#define REFOLD_CHECK_VERIFYFAILURE_H

#include "llvm/ADT/StringRef.h"
#include <optional>

namespace refold::check {

struct Instr;

/// Why two versions of a function were not proved alike.
struct VerifyFailure {
  llvm::StringRef Reason;
  /// The instructions concerned, where there are any.
  const Instr *Old = nullptr, *New = nullptr;
  /// The checker gave up; it found no difference.
  bool Undecided = false;
};

/// Empty if all is well.
using Finding = std::optional<VerifyFailure>;

inline VerifyFailure undecided(llvm::StringRef Reason) {
  return {Reason, nullptr, nullptr, true};
}

} // namespace refold::check

#endif
