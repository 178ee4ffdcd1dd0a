// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Plugin/Stamp.h"
#include "Support/Options.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCAsmInfo.h"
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

bool stampModule(Module &M, const Pass &Asking) {
  const std::string &Text = options().Stamp;
  if (Text.empty())
    return false;
  const TargetMachine &TM =
      Asking.getAnalysisIfAvailable<MachineModuleInfoWrapperPass>()
          ->getMMI()
          .getTarget();
  return TM.getMCAsmInfo()->hasIdentDirective() ? stampAsIdent(M, Text)
                                                : stampAsData(M, Text);
}

} // namespace refold
