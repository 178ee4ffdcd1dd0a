// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Plugin/MarkFunctions.h"
#include "Plugin/IgnoreList.h"
#include "Support/Options.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;

namespace refold {

/// Returns whether \p F changed.
static bool setAttribute(Function &F, StringRef Name, StringRef Value = "") {
  AttributeList Before = F.getAttributes();
  F.addFnAttr(Name, Value);
  return F.getAttributes() != Before;
}

static bool applyAnnotation(Function &F, StringRef Text) {
  if (Text == DisableAttribute)
    return setAttribute(F, DisableAttribute);
  FunctionOptions Chosen = optionsFor(F);
  Chosen.add(Text, "the annotation of '" + F.getName() + "'");
  return setAttribute(F, OptionsAttribute, Chosen.text());
}

/// Clang lists each `annotate` attribute as {function, text, file, line, ...}.
static bool applyAnnotations(Module &M) {
  GlobalVariable *List = M.getNamedGlobal("llvm.global.annotations");
  if (!List || !List->hasInitializer())
    return false;
  bool Changed = false;
  for (Value *Element : List->getInitializer()->operands()) {
    auto *Entry = dyn_cast<ConstantStruct>(Element);
    if (!Entry || Entry->getNumOperands() < 2)
      continue;
    auto *F = dyn_cast<Function>(Entry->getOperand(0)->stripPointerCasts());
    StringRef Text;
    if (F && getConstantStringInfo(Entry->getOperand(1), Text) &&
        Text.ltrim('-').starts_with("refold-"))
      Changed |= applyAnnotation(*F, Text);
  }
  return Changed;
}

static bool isCallSite(const CallBase &Call) {
  if (const auto *Intrinsic = dyn_cast<IntrinsicInst>(&Call))
    return is_contained(
        {Intrinsic::trap, Intrinsic::debugtrap, Intrinsic::ubsantrap},
        Intrinsic->getIntrinsicID());
  return !Call.isInlineAsm();
}

/// LLVM's own passes merge calls too. All but the outliner heed `nomerge`.
static bool keepCallSites(Function &F) {
  bool Changed = setAttribute(F, "nooutline");
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallBase>(&I);
        Call && isCallSite(*Call) && !Call->cannotMerge()) {
      Call->setCannotMerge();
      Changed = true;
    }
  return Changed;
}

bool markFunctions(Module &M) {
  bool Changed = applyAnnotations(M);
  bool IgnoresAll = isFileIgnored(M.getSourceFileName());
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    if (IgnoresAll || isFunctionIgnored(F.getName()))
      Changed |= setAttribute(F, DisableAttribute);
    const FunctionOptions &Chosen = optionsFor(F);
    if (Chosen.KeepCallSites && !Chosen.disables(Component::BranchFolding))
      Changed |= keepCallSites(F);
  }
  return Changed;
}

namespace {

struct MarkFunctionsPass : PassInfoMixin<MarkFunctionsPass> {
  static StringRef name() { return "Refold function options"; }
  static bool isRequired() { return true; }

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    // Even an empty attribute tells the linker that -refold-default is not
    // meant for this function.
    for (Function &F : M)
      if (!F.isDeclaration())
        setAttribute(F, OptionsAttribute, optionsFor(F).text());
    markFunctions(M);
    // No analysis reads these attributes.
    return PreservedAnalyses::all();
  }
};

} // namespace

void markFunctionsEarly(PassBuilder &PB) {
  PB.registerPipelineStartEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel) {
        Passes.addPass(MarkFunctionsPass());
      });
}

} // namespace refold
