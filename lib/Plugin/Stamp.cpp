// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Plugin/Stamp.h"
#include "Support/Bisect.h"
#include "Support/Options.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/Support/MD5.h"
#include "llvm/Support/Path.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace refold {

/// Goes to ELF's .comment, which is not loaded and which linkers deduplicate.
static bool stampAsIdent(Module &M, StringRef Text) {
  LLVMContext &Context = M.getContext();
  MDNode *Stamp = MDNode::get(Context, MDString::get(Context, Text));
  NamedMDNode *Idents = M.getOrInsertNamedMetadata("llvm.ident");
  if (is_contained(Idents->operands(), Stamp))
    return false;
  Idents->addOperand(Stamp);
  return true;
}

static bool stampAsData(Module &M, StringRef Text) {
  constexpr StringLiteral Name = "refold_stamp";
  if (M.getNamedGlobal(Name))
    return false;
  Constant *Bytes = ConstantDataArray::getString(M.getContext(), Text);
  appendToUsed(M,
               new GlobalVariable(M, Bytes->getType(), /*isConstant=*/true,
                                  GlobalValue::InternalLinkage, Bytes, Name));
  return true;
}

/// The version, and the options that change or vouch for the code.
static std::string optionsLine(FunctionOptions Chosen) {
  Chosen.Stamp = false;
  std::string Line = version().str();
  if (std::string Text = Chosen.text(); !Text.empty())
    Line += " " + Text;
  if (const std::optional<BisectStep> &Last = options().LastStep)
    Line += " -refold-bisect=" + Last->Function + ":" + utostr(Last->Number);
  return Line;
}

static bool isHandled(const Function &F, const Triple &Target) {
  const FunctionOptions &Chosen = optionsFor(F);
  return bisect::reachesFunction(F) &&
         (!Chosen.disables(Component::TwoAddress) ||
          !Chosen.disables(Component::BranchFolding) ||
          (Target.isPPC() && !Chosen.disables(Component::PowerPC)));
}

/// The digest keeps a linker from taking two files of one name for the same.
static std::string countLine(const Module &M, const Triple &Target) {
  unsigned Handled = 0, All = 0;
  MD5 Names;
  for (const Function &F : M)
    if (!F.isDeclarationForLinker()) {
      ++All;
      Handled += isHandled(F, Target);
      Names.update(F.getName());
    }
  return ("Refold: handled " + Twine(Handled) + " of " + Twine(All) +
          " functions in " + sys::path::filename(M.getSourceFileName()) + " (" +
          Names.final().digest().substr(0, 8) + ")")
      .str();
}

bool stampModule(Module &M, const Pass &Asking) {
  bool Wanted = options().Stamp;
  // Under LTO, one module may hold functions with different options.
  SmallSetVector<const FunctionOptions *, 4> Used;
  for (const Function &F : M) {
    if (F.isDeclarationForLinker())
      continue;
    Wanted |= optionsFor(F).Stamp;
    if (!F.hasFnAttribute(DisableAttribute))
      Used.insert(&optionsFor(F));
  }
  if (!Wanted)
    return false;
  if (Used.empty())
    Used.insert(&options());

  const TargetMachine &TM =
      Asking.getAnalysisIfAvailable<MachineModuleInfoWrapperPass>()
          ->getMMI()
          .getTarget();
  SmallVector<std::string> Lines;
  for (const FunctionOptions *Chosen : Used)
    Lines.push_back(optionsLine(*Chosen));
  Lines.push_back(countLine(M, TM.getTargetTriple()));
  if (!TM.getMCAsmInfo()->hasIdentDirective())
    return stampAsData(M, join(Lines, "\n"));
  bool Changed = false;
  for (const std::string &Line : Lines)
    Changed |= stampAsIdent(M, Line);
  return Changed;
}

} // namespace refold
