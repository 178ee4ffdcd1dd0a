// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Support/FunctionOptions.h"
#include "Support/Bisect.h"
#include "Support/Options.h"
#include "Support/RuleNames.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/Function.h"
#include <mutex>

using namespace llvm;

namespace refold {
namespace {

struct Switch {
  StringLiteral Name;
  bool FunctionOptions::*Field;
};

constexpr Switch Switches[] = {
    {"conservative", &FunctionOptions::Conservative},
    {"force-bold", &FunctionOptions::ForceBold},
    {"keep-call-sites", &FunctionOptions::KeepCallSites},
    {"verify", &FunctionOptions::Verify},
    {"stamp", &FunctionOptions::Stamp}};

/// A build has few different sets of options, and each is parsed once.
struct ParsedOptions {
  std::mutex Lock;
  StringMap<FunctionOptions> ByText;
};

} // namespace

void FunctionOptions::disable(StringRef Name, const Twine &Origin) {
  RuleSelection Named = parseRuleName(Name, Origin);
  DisabledComponents |= Named.Components;
  DisabledRules |= Named.Rules;
  if (!is_contained(DisabledNames, Name))
    DisabledNames.push_back(Name.str());
}

[[noreturn]] static void reportUnknown(StringRef Word, const Twine &Origin) {
  SmallVector<StringRef> Known{"disable"};
  for (const Switch &S : Switches)
    Known.push_back(S.Name);
  reportSetupError(Origin + ": '" + Word +
                   "' is not an option that a function can carry" +
                   suggestOption(Word, Known));
}

void FunctionOptions::add(StringRef Words, const Twine &Origin) {
  SmallVector<StringRef> List;
  SplitString(Words, List);
  for (StringRef Word : List) {
    StringRef Name = Word.ltrim('-');
    if (!Name.consume_front("refold-"))
      reportUnknown(Word, Origin);
    const Switch *Found =
        find_if(Switches, [&](const Switch &S) { return S.Name == Name; });
    if (Found != std::end(Switches))
      this->*Found->Field = true;
    else if (Name.consume_front("disable="))
      for (StringRef Each : split(Name, ','))
        disable(Each, Origin);
    else
      reportUnknown(Word, Origin);
  }
  if (Conservative)
    DisabledRules |= boldRules();
}

std::string FunctionOptions::text() const {
  SmallVector<std::string> Words;
  for (const Switch &S : Switches) {
    // Where stamps have always had it.
    if (S.Field == &FunctionOptions::Verify && !DisabledNames.empty())
      Words.push_back("-refold-disable=" + join(DisabledNames, ","));
    if (this->*S.Field)
      Words.push_back("-refold-" + S.Name.str());
  }
  return join(Words, " ");
}

static const FunctionOptions &parsed(StringRef Text, const Function &F) {
  // Never freed, since other threads may compile while the process ends.
  static auto *Parsed = new ParsedOptions;
  const FunctionOptions &Base = options();
  std::lock_guard Held(Parsed->Lock);
  auto [Entry, IsNew] = Parsed->ByText.try_emplace(Text, Base);
  if (IsNew)
    Entry->second.add(Text, "the options of '" + F.getName() + "'");
  return Entry->second;
}

const FunctionOptions &optionsFor(const Function &F) {
  static const auto *OfProcess = new std::string(options().text());
  Attribute Carried = F.getFnAttribute(OptionsAttribute);
  StringRef Text = Carried.isValid() ? Carried.getValueAsString()
                                     : StringRef(options().Defaults);
  if (F.hasFnAttribute(DisableAttribute))
    return parsed(Text.str() + " -refold-disable=all", F);
  return Text.empty() || Text == *OfProcess ? options() : parsed(Text, F);
}

bool leftToStock(Component C, const Function &F) {
  return optionsFor(F).disables(C) ||
         (options().bisects() && !bisect::admitFunction(F));
}

} // namespace refold
