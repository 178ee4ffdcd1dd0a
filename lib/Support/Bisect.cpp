// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Support/Bisect.h"
#include "Support/MergedCallLocation.h"
#include "Support/Options.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FileSystem.h"
#include <mutex>

using namespace llvm;

namespace refold::bisect {
namespace {

class Progress {
public:
  Progress();

  /// Takes \p F's step 0 unless it was taken before.
  bool enter(const Function &F);
  bool advance(const Function &F, StringRef What, StringRef Where);

private:
  bool take(const Function &F, uint64_t Number, StringRef What,
            StringRef Where);
  StringMap<uint64_t> &rewritesIn(const Function &F) {
    return Rewrites[F.getParent()->getModuleIdentifier()];
  }

  std::mutex Lock;
  /// By module, then by function: how many rewrites were asked for.
  StringMap<StringMap<uint64_t>> Rewrites;
  std::optional<raw_fd_ostream> LogFile;
  raw_ostream *Log = nullptr;
};

} // namespace

static bool isWithinLimit(const Function &F, uint64_t Number) {
  const std::optional<BisectStep> &Last = options().LastStep;
  return !Last || std::pair(F.getName(), Number) <=
                      std::pair(StringRef(Last->Function), Last->Number);
}

Progress::Progress() {
  const std::string &Path = options().BisectLog;
  if (Path.empty())
    return;
  if (Path == "-") {
    Log = &errs();
    return;
  }
  std::error_code Failure;
  Log = &LogFile.emplace(Path, Failure, sys::fs::OF_Append);
  if (Failure)
    reportSetupError("-refold-bisect-log: cannot open '" + Path +
                     "': " + Failure.message());
  Log->SetUnbuffered();
}

bool Progress::take(const Function &F, uint64_t Number, StringRef What,
                    StringRef Where) {
  if (!isWithinLimit(F, Number))
    return false;
  // One write a line, since all of a build's processes append to one file.
  if (Log)
    *Log << (F.getName() + ":" + Twine(Number) + "\t" + What + "\t" + Where +
             "\t" + F.getParent()->getModuleIdentifier() + "\n")
                .str();
  return true;
}

bool Progress::enter(const Function &F) {
  std::lock_guard Held(Lock);
  if (rewritesIn(F).try_emplace(F.getName(), 0).second)
    return take(F, 0, "enter", "-");
  return isWithinLimit(F, 0);
}

bool Progress::advance(const Function &F, StringRef What, StringRef Where) {
  std::lock_guard Held(Lock);
  return take(F, ++rewritesIn(F)[F.getName()], What, Where);
}

static Progress &progress() {
  static Progress SoFar;
  return SoFar;
}

bool reachesFunction(const Function &F) { return isWithinLimit(F, 0); }

bool admitFunction(const Function &F) { return progress().enter(F); }

bool admitRewrite(Rule R, const MachineBasicBlock &MBB, const DebugLoc &Loc) {
  std::string Where = "bb." + std::to_string(MBB.getNumber());
  if (isSourceLine(Loc))
    Where += (" " + Loc->getFilename() + ":" + Twine(Loc.getLine())).str();
  const Function &F = MBB.getParent()->getFunction();
  return admitFunction(F) && progress().advance(F, ruleInfo(R).Name, Where);
}

} // namespace refold::bisect
