// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Check/Check.h"
#include "llvm/CodeGen/MachineFunction.h"

using namespace llvm;

namespace refold::check {

Snapshot::Snapshot(MachineFunction &, Stage, StringRef) {}

void Snapshot::verify(MachineFunction &MF) { MF.verify(); }

} // namespace refold::check
