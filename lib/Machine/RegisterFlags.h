// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Marks a register killed, dead or defined on one instruction, minding its
// sub- and super-registers. Unlike MachineInstr's own methods, the result does
// not depend on the order of overlapping operands, and a call that returns
// false has changed nothing.

#ifndef REFOLD_MACHINE_REGISTERFLAGS_H
#define REFOLD_MACHINE_REGISTERFLAGS_H

#include "llvm/CodeGen/MachineInstr.h"

namespace refold {

/// What to do when no operand names the register.
enum class IfAbsent { Fail, AddImplicit };

/// Says that \p MI reads \p Reg for the last time, on its first real read.
/// A killed super-register already says so; kills of sub-registers become
/// redundant and go. Returns whether \p MI now says so.
bool markKilled(llvm::MachineInstr &MI, llvm::Register Reg,
                const llvm::TargetRegisterInfo &TRI,
                IfAbsent Absent = IfAbsent::Fail);

/// The same for every def of \p Reg and the dead flag.
bool markDead(llvm::MachineInstr &MI, llvm::Register Reg,
              const llvm::TargetRegisterInfo &TRI,
              IfAbsent Absent = IfAbsent::Fail);

/// Adds an implicit def unless an operand already defines all of \p Reg.
void markDefined(llvm::MachineInstr &MI, llvm::Register Reg,
                 const llvm::TargetRegisterInfo &TRI);

} // namespace refold

#endif
