// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Plugin/ReplacementPass.h"
#include "Plugin/MarkFunctions.h"
#include "Plugin/Stamp.h"
#include "PowerPC/Hooks.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/PassInfo.h"
#include "llvm/PassRegistry.h"

using namespace llvm;

namespace refold {

/// Written only while loading.
static DenseMap<const void *, PassInfo::NormalCtor_t> &stockConstructors() {
  static DenseMap<const void *, PassInfo::NormalCtor_t> Constructors;
  return Constructors;
}

void takeOver(char &ID, Pass *(*Create)()) {
  auto *Info =
      const_cast<PassInfo *>(PassRegistry::getPassRegistry()->getPassInfo(&ID));
  stockConstructors().try_emplace(&ID, Info->getNormalCtor());
  Info->setNormalCtor(Create);
}

Pass *createStockPass(char &ID) { return stockConstructors().lookup(&ID)(); }

ReplacementPass::ReplacementPass(char &ID, StringRef Name, Component Owner,
                                 std::optional<check::Stage> Stage)
    : MachineFunctionPass(ID),
      Stock(static_cast<FunctionPass *>(createStockPass(ID))), Name(Name),
      Owner(Owner), Stage(Stage) {
  Stock->getAnalysisUsage(StockUsage);
}

StringRef ReplacementPass::getPassName() const {
  return Name.empty() || options().disables(Owner) ? Stock->getPassName()
                                                   : Name;
}

void ReplacementPass::getAnalysisUsage(AnalysisUsage &AU) const {
  Stock->getAnalysisUsage(AU);
}

bool ReplacementPass::doInitialization(Module &M) {
  MachineFunctionPass::doInitialization(M);
  bool Changed = markFunctions(M);
  Changed |= stampModule(M, *this);
  return Stock->doInitialization(M) || Changed;
}

bool ReplacementPass::doFinalization(Module &M) {
  return Stock->doFinalization(M);
}

bool ReplacementPass::runStock(MachineFunction &MF) {
  // No pass manager knows the stock pass, so lend it this pass's analyses.
  if (!Stock->getResolver())
    Stock->setResolver(new AnalysisResolver(getResolver()->getPMDataManager()));
  AnalysisResolver &Resolver = *Stock->getResolver();
  Resolver.clearAnalysisImpls();
  for (AnalysisID Needed : StockUsage.getRequiredSet())
    Resolver.addAnalysisImplsPair(Needed, getResolver()->findImplPass(Needed));
  return Stock->runOnFunction(MF.getFunction());
}

bool ReplacementPass::runStockChecked(MachineFunction &MF) {
  if (!Stage || !optionsFor(MF.getFunction()).Verify)
    return runStock(MF);
  check::Snapshot Before(MF, *Stage, Stock->getPassName());
  bool Changed = runStock(MF);
  Before.verify(MF, /*Claims=*/nullptr);
  return Changed;
}

bool ReplacementPass::runChecked(MachineFunction &MF,
                                 function_ref<bool(Witness &)> Transform) {
  bool Verify = optionsFor(MF.getFunction()).Verify;
  Witness Claims(Verify);
  if (!Verify)
    return Transform(Claims);
  check::Snapshot Before(MF, *Stage, Name);
  bool Changed = Transform(Claims);
  Before.verify(MF, &Claims);
  return Changed;
}

bool ReplacementPass::runOnMachineFunction(MachineFunction &MF) {
  if (ppc::wantsHooks(MF.getTarget()))
    ppc::installHooks(MF.getSubtarget());
  if (leftToStock(Owner, MF.getFunction()))
    return runStockChecked(MF);
  RuleGate Gate(MF);
  return runRefold(MF, Gate);
}

} // namespace refold
