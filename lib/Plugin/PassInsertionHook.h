// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_PLUGIN_PASSINSERTIONHOOK_H
#define REFOLD_PLUGIN_PASSINSERTIONHOOK_H

#include "Plugin/ReplacementPass.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/IR/LegacyPassManagers.h"
#include "llvm/PassInfo.h"
#include "llvm/PassRegistry.h"

namespace refold {

/// The identity of a stock pass. Its argument outlasts its symbol's name.
inline char &identityOf(llvm::StringRef Argument) {
  const llvm::PassInfo *Info =
      llvm::PassRegistry::getPassRegistry()->getPassInfo(Argument);
  return *static_cast<char *>(const_cast<void *>(Info->getTypeInfo()));
}

/// Built by the registry in a stock pass's place, to get a say while the
/// pipeline is put together. It then schedules the untouched stock pass.
/// Immutable, so that it never runs. It has the stock pass's identity, which
/// -stop-after and targets' anchors look for.
class PassInsertionHook : public llvm::ImmutablePass {
public:
  using Callback = void (*)(llvm::PMTopLevelManager &,
                            llvm::TargetPassConfig &);

  PassInsertionHook(char &ID, Callback OnSchedule)
      : ImmutablePass(ID), StockID(ID), OnSchedule(OnSchedule) {}

  void dumpPassStructure(unsigned) override {}

  void preparePassManager(llvm::PMStack &Stack) override {
    llvm::PMTopLevelManager &Manager = *Stack.top()->getTopLevelManager();
    if (llvm::Pass *Config =
            Manager.findAnalysisPass(&llvm::TargetPassConfig::ID))
      OnSchedule(Manager, *static_cast<llvm::TargetPassConfig *>(Config));
    Manager.schedulePass(createStockPass(StockID));
  }

private:
  char &StockID;
  Callback OnSchedule;
};

} // namespace refold

#endif
