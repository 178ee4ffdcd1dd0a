// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Gets the PowerPC hooks installed before any pass can call them, and adds the
// passes for the rules that no hook can carry.
//
// Nothing calls a plugin when a pipeline is built for -run-pass. So each stock
// pass that calls a hook is given a hook, which the registry builds in its
// place: the hook schedules the installer, if the target is PowerPC, and then
// the untouched stock pass.

#include "Plugin/PassInsertionHook.h"
#include "PowerPC/Hooks.h"
#include "PowerPC/Rewrites.h"
#include "Support/LLVMCompat.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/LegacyPassManagers.h"
#include "llvm/IR/Module.h"
#include "llvm/PassInfo.h"
#include "llvm/PassRegistry.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace refold {
namespace {

struct Rewrite {
  StringLiteral Argument, Name;
  /// The stock pass that it follows.
  StringLiteral Anchor;
  Rule Carries;
};

constexpr Rewrite Rewrites[] = {
    {"refold-ppc-fma-chains", "Refold PowerPC sums of products", "peephole-opt",
     Rule::PPCFMAChains},
    {"refold-ppc-fma-form", "Refold PowerPC multiply-add forms",
     "phi-node-elimination", Rule::PPCFMAForm},
    {"refold-ppc-cr-rotate", "Refold PowerPC condition field rotates",
     "postrapseudos", Rule::PPCCRRotate},
};

/// Two-address lowering is missing: its replacement installs the hooks itself.
constexpr StringLiteral HookCallers[] = {
    "machine-combiner", "machine-cse",  "peephole-opt",       "greedy",
    "regallocbasic",    "regallocfast", "register-coalescer", "prologepilog",
    "postrapseudos"};

char RewriteIDs[std::size(Rewrites)];

class RewritePass : public MachineFunctionPass {
public:
  explicit RewritePass(size_t Index)
      : MachineFunctionPass(RewriteIDs[Index]), Row(Rewrites[Index]) {}

  void getAnalysisUsage(AnalysisUsage &AU) const override {
    if (Row.Carries == Rule::PPCFMAChains)
      AU.addRequired<AAResultsWrapperPass>();
    if (Row.Carries == Rule::PPCFMAForm)
      AU.setPreservesAll();
    else
      AU.setPreservesCFG();
    MachineFunctionPass::getAnalysisUsage(AU);
  }

  bool runOnMachineFunction(MachineFunction &MF) override {
    const Function &F = MF.getFunction();
    RuleGate Gate(MF);
    if (!ppc::wantsHooks(MF.getTarget()) || !Gate.enabled(Row.Carries) ||
        leftToStock(Component::PowerPC, F) || skipFunction(F))
      return false;
    ppc::installHooks(MF.getSubtarget());
    if (Row.Carries == Rule::PPCFMAChains)
      return ppc::regroupSums(
          MF, Gate, getAnalysis<AAResultsWrapperPass>().getAAResults());
    return Row.Carries == Rule::PPCFMAForm ? ppc::chooseFMAForms(MF, Gate)
                                           : ppc::joinFieldRotates(MF, Gate);
  }

private:
  const Rewrite &Row;
};

/// Runs once for the module, before any other pass has seen a function.
class Installer : public ImmutablePass {
public:
  static inline char ID;
  explicit Installer(const TargetMachine &TM) : ImmutablePass(ID), TM(TM) {}

  StringRef getPassName() const override { return "Refold PowerPC hooks"; }

  bool doInitialization(Module &M) override {
    for (const Function &F : M)
      if (!F.isDeclaration())
        ppc::installHooks(*TM.getSubtargetImpl(F));
    return false;
  }

private:
  const TargetMachine &TM;
};

/// Adds the rewrites to a PowerPC pipeline, and returns its installer.
Pass *addRewritePasses(TargetPassConfig &Config) {
  for (auto [Index, Row] : enumerate(Rewrites))
    if (Config.getOptLevel() != CodeGenOptLevel::None &&
        !options().DisabledRules[static_cast<unsigned>(Row.Carries)])
      Config.insertPass(&identityOf(Row.Anchor), &RewriteIDs[Index]);
  return new Installer(Config.getTM<TargetMachine>());
}

void addInstaller(PMTopLevelManager &Manager, TargetPassConfig &Config) {
  if (ppc::wantsHooks(Config.getTM<TargetMachine>()) &&
      !Manager.findAnalysisPass(&Installer::ID))
    Manager.schedulePass(addRewritePasses(Config));
}

template <size_t... Index>
void addInsertionHooks(std::index_sequence<Index...>) {
  (takeOver(identityOf(HookCallers[Index]),
            []() -> Pass * {
              return new PassInsertionHook(identityOf(HookCallers[Index]),
                                           addInstaller);
            }),
   ...);
}

template <size_t... Index>
void registerRewrites(std::index_sequence<Index...>) {
  (PassRegistry::getPassRegistry()->registerPass(
       *new PassInfo(
           Rewrites[Index].Name, Rewrites[Index].Argument, &RewriteIDs[Index],
           []() -> Pass * { return new RewritePass(Index); },
           /*isCFGOnly=*/false, /*is_analysis=*/false),
       /*ShouldFree=*/true),
   ...);
}

} // namespace

void installPowerPC() {
  // LLVM 19 looks every immutable pass up in the registry.
  PassRegistry::getPassRegistry()->registerPass(
      *new PassInfo("Refold PowerPC hooks", "refold-ppc-hooks", &Installer::ID,
                    /*normal=*/nullptr, /*isCFGOnly=*/false,
                    /*is_analysis=*/false),
      /*ShouldFree=*/true);
  addInsertionHooks(std::make_index_sequence<std::size(HookCallers)>());
  registerRewrites(std::make_index_sequence<std::size(Rewrites)>());
  // -start-before and -stop-after can cut a pipeline down to an allocator,
  // which it builds without the registry, and so without a hook.
  compat::onNewPipeline([](TargetMachine &TM, legacy::PassManagerBase &Manager,
                           TargetPassConfig *Config) {
    if (ppc::wantsHooks(TM))
      Manager.add(addRewritePasses(*Config));
  });
}

} // namespace refold
