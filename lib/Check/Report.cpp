// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Check/Report.h"
#include "Check/ScratchFunction.h"
#include "Support/AtExit.h"
#include "Support/LLVMCompat.h"
#include "Support/Options.h"
#include "llvm/CodeGen/MIRPrinter.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/YAMLParser.h"
#include "llvm/Target/TargetMachine.h"
#include <atomic>
#include <dlfcn.h>
#include <mutex>

using namespace llvm;

namespace refold::check {

static std::atomic<uint64_t> Counts[4];

static void printSummary(raw_ostream &OS) {
  auto Count = [](Verdict V) { return Counts[unsigned(V)].load(); };
  OS << "refold-verify: " << Count(Verdict::Unchanged) << " unchanged, "
     << Count(Verdict::Proved) << " proved, " << Count(Verdict::Undecided)
     << " undecided, " << Count(Verdict::Failed) << " failed\n";
}

void tally(Verdict V) {
  if (!options().VerifySummary)
    return;
  static std::once_flag Registered;
  std::call_once(Registered, printAtExit, printSummary);
  ++Counts[unsigned(V)];
}

void warnUndecided(const MachineFunction &MF, StringRef PassName,
                   const VerifyFailure &Why) {
  const Function &F = MF.getFunction();
  F.getContext().diagnose(DiagnosticInfoOptimizationFailure(
      F, F.getSubprogram(),
      "refold-verify: undecided whether '" + PassName +
          "' kept the meaning of '" + MF.getName() + "': " + Why.Reason));
}

static void printInstr(raw_ostream &OS, StringRef Label, MachineFunction &MF,
                       const FunctionSnapshot &Code, const Instr *I) {
  if (!I)
    return;
  ScratchFunction Copy(MF);
  const MachineInstr &MI = *Copy.rebuild(Code)[Code.indexOf(*I)];
  OS << "\n  " << Label << " bb." << MI.getParent()->getNumber() << ": ";
  MI.print(OS, /*IsStandalone=*/false, /*SkipOpers=*/false,
           /*SkipDebugLoc=*/true, /*AddNewLine=*/false);
}

std::string describe(MachineFunction &MF, const VerifyFailure &Why,
                     const FunctionSnapshot &Old, const FunctionSnapshot &New) {
  std::string Text = Why.Reason.str();
  raw_string_ostream OS(Text);
  printInstr(OS, "before,", MF, Old, Why.Old);
  printInstr(OS, "after, ", MF, New, Why.New);
  return Text;
}

static void printSnapshot(raw_ostream &OS, MachineFunction &MF,
                          const FunctionSnapshot &Code) {
  ScratchFunction Copy(MF);
  Copy.rebuild(Code);
  printMIR(OS, *MF.getFunction().getParent());
  compat::printMIR(OS, Copy.function());
  // llc would run the pass on the others with no blocks at all, and crash.
  for (const Function &Other : *MF.getFunction().getParent())
    if (!Other.isDeclaration() && Other.hasName() &&
        &Other != &MF.getFunction())
      OS << "---\nname: \"" << yaml::escape(Other.getName())
         << "\"\nbody: |\n  bb.0:\n...\n";
}

static StringRef passArgument(Stage At) {
  switch (At) {
  case Stage::TwoAddress:
    return "twoaddressinstruction";
  case Stage::BranchFolding:
    return "branch-folder";
  case Stage::BlockPlacement:
    return "block-placement";
  }
  llvm_unreachable("unknown stage");
}

static std::vector<std::string> llcArguments(const MachineFunction &MF) {
  static constexpr StringLiteral Relocations[] = {
      "static", "pic", "dynamic-no-pic", "ropi", "rwpi", "ropi-rwpi"};
  const TargetMachine &TM = MF.getTarget();
  Dl_info Plugin{};
  dladdr(Counts, &Plugin);
  std::vector<std::string> Arguments = {
      std::string("-load=") + Plugin.dli_fname,
      "-mtriple=" + TM.getTargetTriple().str(),
      "-O" + std::to_string(int(TM.getOptLevel())),
      "-relocation-model=" + Relocations[TM.getRelocationModel()].str(),
      "-refold-verify",
      "-filetype=null",
      "-o=/dev/null"};
  if (!TM.getTargetCPU().empty())
    Arguments.push_back("-mcpu=" + TM.getTargetCPU().str());
  if (!TM.getTargetFeatureString().empty())
    Arguments.push_back("-mattr=" + TM.getTargetFeatureString().str());
  for (unsigned C = 0; C != NumComponents; ++C)
    if (options().DisabledComponents[C])
      Arguments.push_back("-refold-disable=" +
                          componentName(Component(C)).str());
  for (const RuleInfo &R : allRules())
    if (options().DisabledRules[unsigned(R.Id)] && !options().disables(R.Owner))
      Arguments.push_back("-refold-disable=" + R.Name.str());
  if (options().ForceBold)
    Arguments.push_back("-refold-force-bold");
  return Arguments;
}

static void printCommand(raw_ostream &OS, const MachineFunction &MF, Stage At) {
  std::string Llc = "llc";
  raw_string_ostream LlcStream(Llc);
  for (const std::string &Argument : llcArguments(MF)) {
    LlcStream << ' ';
    sys::printArg(LlcStream, Argument, /*Quote=*/true);
  }
  OS << "#!/bin/sh\ncd \"$(dirname \"$0\")\" || exit\n"
     << "# From the IR, then the pass alone. Arguments go to llc.\n"
     << Llc << " \"$@\" input.ll &&\n"
     << Llc << " \"$@\" -run-pass=" << passArgument(At) << " before.mir\n";
}

static Expected<std::string> writeReproducer(MachineFunction &MF, Stage At,
                                             const FunctionSnapshot &Before) {
  SmallString<128> Parent(options().VerifyDirectory), Directory;
  if (Parent.empty())
    sys::path::system_temp_directory(/*erasedOnReboot=*/true, Parent);
  std::error_code Problem = sys::fs::make_absolute(Parent);
  if (!Problem)
    Problem = sys::fs::create_directories(Parent);
  if (!Problem)
    Problem =
        sys::fs::createUniqueDirectory(Parent + "/refold-verify", Directory);
  if (Problem)
    return createFileError(Parent, Problem);

  using Printer = std::function<void(raw_ostream &)>;
  const std::pair<StringRef, Printer> Files[] = {
      {"input.ll",
       [&](raw_ostream &OS) { OS << *MF.getFunction().getParent(); }},
      {"before.mir", [&](raw_ostream &OS) { printSnapshot(OS, MF, Before); }},
      {"after.mir",
       [&](raw_ostream &OS) {
         printSnapshot(OS, MF, FunctionSnapshot(MF, false, /*Borrows=*/false));
       }},
      {"run.sh", [&](raw_ostream &OS) { printCommand(OS, MF, At); }}};
  for (const auto &File : Files)
    if (Error Failed = writeToOutput((Directory + "/" + File.first).str(),
                                     [&](raw_ostream &OS) {
                                       File.second(OS);
                                       return Error::success();
                                     }))
      return Failed;
  return Directory.str().str();
}

static void raiseError(const MachineFunction &MF, StringRef PassName,
                       const Twine &Difference) {
  // The one kind of error that every host, rustc included, takes for an error.
  const Function &F = MF.getFunction();
  F.getContext().diagnose(DiagnosticInfoUnsupported(
      F,
      "refold-verify: '" + PassName + "' changed the meaning of '" +
          MF.getName() + "': " + Difference,
      F.getSubprogram()));
}

void reportFailure(MachineFunction &MF, Stage At, StringRef PassName,
                   const FunctionSnapshot &Before, StringRef Difference) {
  Expected<std::string> Directory = writeReproducer(MF, At, Before);
  std::string Reproducer =
      Directory ? "reproducer written to " + *Directory
                : "no reproducer: " + toString(Directory.takeError());
  raiseError(MF, PassName, Difference + "\n  " + Reproducer);
}

void failAt(const MachineFunction &MF, StringRef PassName, StringRef Problem,
            const MachineInstr *At) {
  tally(Verdict::Failed);
  std::string Text = Problem.str();
  if (raw_string_ostream OS(Text); At)
    At->print(OS << "\n  at ", /*IsStandalone=*/false, /*SkipOpers=*/false,
              /*SkipDebugLoc=*/true, /*AddNewLine=*/false);
  raiseError(MF, PassName, Text);
}

} // namespace refold::check
