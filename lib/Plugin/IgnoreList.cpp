// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Plugin/IgnoreList.h"
#include "Support/Options.h"
#include "llvm/IR/GlobalValue.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SpecialCaseList.h"
#include <mutex>

using namespace llvm;

namespace refold {
namespace {

class IgnoreLists {
public:
  IgnoreLists() {
    for (const std::string &Path : options().IgnoreLists)
      read(Path);
  }

  bool names(StringRef Kind, StringRef Name) {
    // Since LLVM 22 a list builds its index at the first query.
    std::lock_guard Held(Lock);
    return any_of(Lists, [&](const auto &List) {
      return List->inSection("refold", Kind, Name);
    });
  }

private:
  void read(const std::string &Path);

  std::mutex Lock;
  SmallVector<std::unique_ptr<MemoryBuffer>> Files;
  SmallVector<std::unique_ptr<SpecialCaseList>> Lists;
};

} // namespace

void IgnoreLists::read(const std::string &Path) {
  std::string Origin = "-refold-ignorelist: '" + Path + "': ";
  auto File = MemoryBuffer::getFile(Path);
  if (!File)
    reportSetupError(Origin + File.getError().message());
  StringRef Text = Files.emplace_back(std::move(*File))->getBuffer();
  // LLVM's parser would pass over the first entry, or all, in silence.
  Text.consume_front("\xEF\xBB\xBF");
  if (Text.contains('\0'))
    reportSetupError(Origin + "it is not UTF-8 text");
  std::string Error;
  Lists.push_back(
      SpecialCaseList::create(MemoryBuffer::getMemBuffer(Text).get(), Error));
  if (!Lists.back())
    reportSetupError(Origin + Error);
}

static bool isIgnored(StringRef Kind, StringRef Name) {
  if (options().IgnoreLists.empty())
    return false;
  // Never freed, since other threads may compile while the process ends.
  static auto *Lists = new IgnoreLists;
  return Lists->names(Kind, Name);
}

bool isFileIgnored(StringRef Path) {
  return isIgnored("src", Path) || isIgnored("mainfile", Path);
}

bool isFunctionIgnored(StringRef Symbol) {
  return isIgnored("fun", GlobalValue::dropLLVMManglingEscape(Symbol));
}

} // namespace refold
