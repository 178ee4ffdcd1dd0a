// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Support/Trace.h"
#include "Support/Options.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/IR/PrintPasses.h"

using namespace llvm;

namespace refold::trace {

/// How the lines of this thread's attempt begin; empty if it is not traced.
static thread_local SmallString<128> Prefix;

/// One write a line, so that parallel compilations do not mix theirs.
static void print(const Twine &Text) {
  if (!Prefix.empty())
    errs() << (Prefix + Text + "\n").str();
}

void begin(Rule R, const MachineBasicBlock &MBB, const MachineInstr *MI) {
  end();
  StringRef Function = MBB.getParent()->getName();
  if (!options().TracedRules[unsigned(R)] || !isFunctionInPrintList(Function))
    return;
  raw_svector_ostream(Prefix)
      << "refold-trace: " << Function << " bb." << MBB.getNumber() << ' '
      << ruleInfo(R).Name << ": ";
  std::string Subject = MI ? "" : "the block";
  if (raw_string_ostream Text(Subject); MI)
    MI->print(Text, /*IsStandalone=*/false, /*SkipOpers=*/false,
              /*SkipDebugLoc=*/true, /*AddNewLine=*/false);
  print("considering " + Subject);
}

void end() { Prefix.clear(); }

void declined(StringRef Why) {
  if (options().TracedRules.any())
    print("declined: " + Why);
}

void applied(Rule R) { print("applied " + ruleInfo(R).Name); }

} // namespace refold::trace
