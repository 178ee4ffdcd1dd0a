// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_PLUGIN_REPLACEMENTPASS_H
#define REFOLD_PLUGIN_REPLACEMENTPASS_H

#include "Check/Check.h"
#include "Support/RuleGate.h"
#include "Support/Witness.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include <memory>
#include <optional>

namespace refold {

/// Makes the pass registry build \p Create's pass wherever it would have built
/// the stock pass \p ID. Call while loading, before any thread compiles.
void takeOver(char &ID, llvm::Pass *(*Create)());

/// Builds the pass that \p ID named before takeOver().
llvm::Pass *createStockPass(char &ID);

/// A pass that stands under a stock pass's identity, so that the pipeline,
/// -run-pass, -stop-after and targets' anchors all reach it. It holds the stock
/// pass for functions that the user leaves to stock, and checks either result.
class ReplacementPass : public llvm::MachineFunctionPass {
public:
  llvm::StringRef getPassName() const final;
  void getAnalysisUsage(llvm::AnalysisUsage &AU) const override;
  bool doInitialization(llvm::Module &M) override;
  bool doFinalization(llvm::Module &M) override;

protected:
  /// \p Stage is the contract that -refold-verify checks, if there is one.
  /// Without a \p Name, the pass goes by stock's.
  ReplacementPass(char &ID, llvm::StringRef Name, Component Owner,
                  std::optional<check::Stage> Stage);

  virtual bool runRefold(llvm::MachineFunction &MF, RuleGate &Gate) = 0;

  bool runStock(llvm::MachineFunction &MF);
  /// These two are checked under -refold-verify.
  bool runStockChecked(llvm::MachineFunction &MF);
  bool runChecked(llvm::MachineFunction &MF,
                  llvm::function_ref<bool(Witness &)> Transform);

private:
  bool runOnMachineFunction(llvm::MachineFunction &MF) final;

  std::unique_ptr<llvm::FunctionPass> Stock;
  llvm::AnalysisUsage StockUsage;
  llvm::StringRef Name;
  Component Owner;
  std::optional<check::Stage> Stage;
};

void installTwoAddress();
void installLoopHoisting();
void installRecolorPass();
void installBranchFolding();
void installSharedPHIsPass();
void installPowerPC();

} // namespace refold

#endif
