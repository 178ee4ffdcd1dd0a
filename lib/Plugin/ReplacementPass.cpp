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
  return options().disables(Owner) ? Stock->getPassName() : Name;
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

bool ReplacementPass::runOnMachineFunction(MachineFunction &MF) {
  if (ppc::wantsHooks(MF.getTarget()))
    ppc::installHooks(MF.getSubtarget());
  bool UseStock = leftToStock(Owner, MF.getFunction());
  std::optional<check::Snapshot> Before;
  if (Stage && optionsFor(MF.getFunction()).Verify)
    Before.emplace(MF, *Stage, UseStock ? Stock->getPassName() : Name);

  RuleGate Gate(MF);
  bool Changed = UseStock ? runStock(MF) : runRefold(MF, Gate);

  if (Before)
    Before->verify(MF);
  return Changed;
}

} // namespace refold
