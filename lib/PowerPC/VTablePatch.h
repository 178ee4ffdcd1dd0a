// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// PowerPC's TargetInstrInfo cannot be subclassed from outside LLVM. Instead,
// the subtarget's object is pointed at a copy of its virtual table in which
// some slots are replaced. This and Bridge.cpp are the only code that depends
// on the Itanium C++ ABI.
//
// The copy is made once and never written again, and a subtarget belongs to one
// thread, so threads share nothing that changes.

#ifndef REFOLD_POWERPC_VTABLEPATCH_H
#define REFOLD_POWERPC_VTABLEPATCH_H

#include "llvm/ADT/bit.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/Support/Error.h"

namespace refold::ppc {

/// How the ABI lays out a pointer to a member function.
struct MemberPointer {
  uintptr_t Where;
  ptrdiff_t Adjustment;
};

struct Override {
  MemberPointer Method;
  void *Replacement;
};

/// Makes \p TII's virtual calls reach \p Overrides, which must be the same on
/// every call. Does nothing to an object that is already redirected.
llvm::Error redirect(const llvm::TargetInstrInfo &TII,
                     llvm::ArrayRef<Override> Overrides);

/// What \p Method's slot held before redirect().
void *stockMethod(MemberPointer Method);

/// Overrides Hook::Method with `Hook::run(TII, Stock, Arguments...)`, where
/// calling Stock runs PowerPC's own method.
template <typename Hook, typename Result, typename Base, typename... Args>
Override overrideWith(Result (Base::*Method)(Args...) const) {
  using Function = Result (*)(const llvm::TargetInstrInfo *, Args...);
  Function Entry = [](const llvm::TargetInstrInfo *This, Args... A) -> Result {
    auto Stock = [This](Args... B) -> Result {
      void *Slot = stockMethod(llvm::bit_cast<MemberPointer>(Hook::Method));
      return reinterpret_cast<Function>(Slot)(This, B...);
    };
    return Hook::run(*This, Stock, A...);
  };
  return {llvm::bit_cast<MemberPointer>(Method),
          reinterpret_cast<void *>(Entry)};
}

template <typename... Hooks>
std::array<Override, sizeof...(Hooks)> overrides() {
  return {overrideWith<Hooks>(Hooks::Method)...};
}

} // namespace refold::ppc

#endif
