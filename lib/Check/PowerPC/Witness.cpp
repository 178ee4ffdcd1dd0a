// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Check/PowerPC/Witness.h"
#include "Check/Report.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/DiagnosticInfo.h"

using namespace llvm;

namespace refold::check::ppc {

StringRef Witness::name(const MachineInstr &MI) const {
  return MF.getSubtarget().getInstrInfo()->getName(MI.getOpcode());
}

bool Witness::hasFeature(StringRef Name) const {
  auto All = MF.getSubtarget().getAllProcessorFeatures();
  const SubtargetFeatureKV *Found = lower_bound(All, Name);
  return Found != All.end() && Found->Key == Name &&
         MF.getSubtarget().hasFeature(Found->Value);
}

void Witness::verifyInstr() const {
  const MachineInstr &Was = *Old.front(), &Is = *New.front();
  // Once a tie is satisfied, the result goes wherever the tied input is.
  bool Tied = Was.getOperand(0).getReg() == Was.getOperand(1).getReg();
  if (Is.getOperand(0).getReg() !=
      (Tied ? Is.getOperand(1) : Was.getOperand(0)).getReg())
    return report({"the result is in another register"});
  report(name(Was).starts_with("RLWIMI") ? compareInserts(*this)
                                         : compareSums(*this));
}

void Witness::report(Finding Result) const {
  if (!Result.Reason)
    return tally(Verdict::Proved);
  tally(Result.Undecided ? Verdict::Undecided : Verdict::Failed);
  std::string Text;
  raw_string_ostream OS(Text);
  OS << "refold-verify: " << (Result.Undecided ? "undecided whether '" : "'")
     << ruleInfo(By).Name << (Result.Undecided ? "' kept" : "' changed")
     << " the meaning of '" << MF.getName() << "': " << Result.Reason;
  for (auto [Label, Code] : {std::pair("before:", Old), {"after: ", New}})
    for (const MachineInstr *MI : Code)
      MI->print(OS << "\n  " << Label << ' ', /*IsStandalone=*/false,
                /*SkipOpers=*/false, /*SkipDebugLoc=*/true,
                /*AddNewLine=*/false, MF.getSubtarget().getInstrInfo());
  const Function &F = MF.getFunction();
  if (Result.Undecided)
    F.getContext().diagnose(
        DiagnosticInfoOptimizationFailure(F, F.getSubprogram(), Text));
  else
    F.getContext().diagnose(
        DiagnosticInfoUnsupported(F, Text, F.getSubprogram()));
}

} // namespace refold::check::ppc
