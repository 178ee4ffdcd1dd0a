// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Support/Options.h"
#include "Support/RuleNames.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace refold {

static constexpr StringLiteral Version =
    "Refold " REFOLD_VERSION " for LLVM " LLVM_VERSION_STRING;

namespace {

/// Members, not globals: a second copy of Refold must not register them again.
struct Flags {
  cl::OptionCategory Category{"Refold options", Version};
  cl::cat Ours{Category};

  cl::list<std::string> Disable{
      "refold-disable", Ours, cl::CommaSeparated, cl::value_desc("names"),
      cl::desc("Leave components to stock, or turn single rules off")};
  cl::opt<bool> Conservative{
      "refold-conservative", Ours,
      cl::desc("Only stock's rules and the fixes to them")};
  cl::opt<bool> ForceBold{
      "refold-force-bold", Ours,
      cl::desc("Run the bold rules on targets that the tests do not execute")};
  cl::opt<bool> KeepCallSites{
      "refold-keep-call-sites", Ours,
      cl::desc("Merge no two calls, so that backtraces name each line")};
  cl::list<std::string> IgnoreLists{
      "refold-ignorelist", Ours, cl::value_desc("file"),
      cl::desc("Leave the functions and files on this list to stock")};
  cl::list<std::string> Defaults{
      "refold-default", Ours, cl::value_desc("option"),
      cl::desc("An option for functions that were compiled without Refold")};
  cl::opt<bool> Verify{"refold-verify", Ours,
                       cl::desc("Check that every change keeps meaning")};
  cl::opt<bool> VerifySummary{
      "refold-verify-summary", Ours,
      cl::desc("Check every change, and print how many checks were decided")};
  cl::opt<std::string> VerifyDirectory{
      "refold-verify-dir", Ours, cl::value_desc("directory"),
      cl::desc("Where a failed check writes its reproducer")};
  cl::opt<bool> Stats{"refold-stats", Ours,
                      cl::desc("Print how often each rule fired")};
  cl::list<std::string> Trace{
      "refold-trace", Ours, cl::CommaSeparated, cl::value_desc("names"),
      cl::desc("Print what these rules consider, and why they decline")};
  cl::opt<std::string> Bisect{"refold-bisect", Ours,
                              cl::value_desc("function:number"),
                              cl::desc("Take no step after this one")};
  cl::opt<std::string> BisectLog{
      "refold-bisect-log", Ours, cl::value_desc("file"),
      cl::desc("Append each step taken to this file (- for standard error)")};
  cl::opt<bool> Stamp{
      "refold-stamp", Ours,
      cl::desc("Record Refold's version and options in each object")};
  cl::opt<bool> WarnAboutLTO{
      "refold-lto-warning", Ours, cl::init(true),
      cl::desc("Warn when -flto leaves code generation to the linker")};
  cl::opt<bool> PrintVersion{"refold-version", Ours, cl::ValueDisallowed,
                             cl::desc("Print Refold's and LLVM's versions")};
};

} // namespace

/// Never freed: the host's registry points into it.
static Flags *Given;

void reportSetupError(const Twine &Message) {
  // Clang would otherwise print its stack and ask for a bug report.
  if (CrashRecoveryContext *Recovery = CrashRecoveryContext::GetCurrent())
    Recovery->DumpStackAndCleanupOnFailure = false;
  report_fatal_error("refold: " + Message, /*gen_crash_diag=*/false);
}

bool registerOptions() {
  if (cl::Option *Known = cl::getRegisteredOptions().lookup("refold-version")) {
    StringRef Loaded = Known->Categories.front()->getDescription();
    if (Loaded != Version)
      reportSetupError("cannot load " + Version + " beside " + Loaded);
    return false;
  }
  Given = new Flags;
  Given->PrintVersion.setCallback([](bool) {
    outs() << Version << '\n';
    std::exit(0);
  });
  return true;
}

bool isActiveCopy() { return Given; }

StringRef version() { return Version; }

std::string suggestOption(StringRef Word, ArrayRef<StringRef> Known) {
  StringRef Typed = Word.ltrim('-').split('=').first;
  Typed.consume_front("refold-");
  StringRef Nearest = nearestName(Typed, Known);
  return Nearest.empty() ? ""
                         : "; did you mean '-refold-" + Nearest.str() + "'?";
}

[[noreturn]] static void reportUnknownInEnvironment(StringRef Word) {
  SmallVector<StringRef> Known;
  for (const auto &Entry : cl::getRegisteredOptions())
    if (StringRef Name = Entry.second->ArgStr; Name.consume_front("refold-"))
      Known.push_back(Name);
  reportSetupError("REFOLD_OPTIONS: '" + Word + "' is not a -refold-* option" +
                   suggestOption(Word, Known));
}

/// Gives each word of REFOLD_OPTIONS to its option. The command line wins,
/// except that lists add up.
static void readEnvironment() {
  std::optional<std::string> Text = sys::Process::GetEnv("REFOLD_OPTIONS");
  if (!Text)
    return;
  BumpPtrAllocator Storage;
  StringSaver Saver(Storage);
  SmallVector<const char *> Words;
  cl::TokenizeGNUCommandLine(*Text, Saver, Words);

  // Exiting here would leave a build without its output and without an error.
  Given->PrintVersion.setCallback(
      [](bool) { errs() << (Version + "\n").str(); });

  SmallPtrSet<cl::Option *, 8> FromHere = {
      std::addressof(Given->Disable), std::addressof(Given->Trace),
      std::addressof(Given->IgnoreLists), std::addressof(Given->Defaults)};
  for (StringRef Word : Words) {
    auto [Name, Value] = Word.ltrim('-').split('=');
    cl::Option *Flag = Word.starts_with("-") && Name.starts_with("refold-")
                           ? cl::getRegisteredOptions().lookup(Name)
                           : nullptr;
    if (!Flag)
      reportUnknownInEnvironment(Word);
    if (!Flag->getNumOccurrences())
      FromHere.insert(Flag);
    if (FromHere.contains(Flag) && cl::ProvidePositionalOption(Flag, Value, 0))
      reportSetupError("REFOLD_OPTIONS: bad value in '" + Word + "'");
  }
}

static BisectStep parseStep(StringRef Text) {
  auto [Function, Number] = Text.rsplit(':');
  BisectStep Step{Function.str()};
  if (Number.getAsInteger(10, Step.Number))
    reportSetupError("-refold-bisect: '" + Text + "' is not FUNCTION:NUMBER");
  return Step;
}

static Options readOptions() {
  // A tool may call the transforms without installing the passes.
  registerOptions();
  readEnvironment();

  Options Result;
  Result.Conservative = Given->Conservative;
  Result.ForceBold = Given->ForceBold;
  Result.Verify = Given->Verify || Given->VerifySummary;
  Result.VerifySummary = Given->VerifySummary;
  Result.VerifyDirectory = Given->VerifyDirectory;
  Result.Stats = Given->Stats;
  Result.KeepCallSites = Given->KeepCallSites;
  Result.Stamp = Given->Stamp;
  Result.IgnoreLists = Given->IgnoreLists;
  Result.Defaults = join(Given->Defaults, " ");
  // Even if no function needs them.
  FunctionOptions().add(Result.Defaults, "-refold-default");
  Result.WarnAboutLTO = Given->WarnAboutLTO;
  Result.BisectLog = Given->BisectLog;
  if (Given->Bisect.getNumOccurrences())
    Result.LastStep = parseStep(Given->Bisect);

  for (const std::string &Name : Given->Trace)
    Result.TracedRules |= parseRuleName(Name, "-refold-trace").Rules;
  for (const std::string &Name : Given->Disable)
    Result.disable(Name, "-refold-disable");
  if (Result.Conservative)
    Result.DisabledRules |= boldRules();
  return Result;
}

const Options &options() {
  static const Options Chosen = readOptions();
  return Chosen;
}

} // namespace refold
