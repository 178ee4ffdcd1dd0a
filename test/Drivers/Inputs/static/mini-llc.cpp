// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// mini-llc INPUT.bc OUTPUT.o [LLVM's options]: compiles for POWER9.

#include "llvm-c/BitReader.h"
#include "llvm-c/Core.h"
#include "llvm-c/Support.h"
#include "llvm-c/TargetMachine.h"
#include <cstdio>

#ifdef LINKED_INTO_TOOLS
#include "Support/LLVMCompatPlugin.h"
llvm::PassPluginLibraryInfo getRefoldPluginInfo();
// LLVM's tools refer to an extension in this way, and call nothing beforehand.
auto *Extension = getRefoldPluginInfo;
#else
#include "refold/Refold.h"
#endif

int main(int Count, char **Words) {
#ifndef LINKED_INTO_TOOLS
  refold::install();
#endif
  LLVMInitializePowerPCTargetInfo();
  LLVMInitializePowerPCTarget();
  LLVMInitializePowerPCTargetMC();
  LLVMInitializePowerPCAsmPrinter();
  LLVMParseCommandLineOptions(Count - 2, Words + 2, nullptr);

  const char *Triple = "powerpc64le-unknown-linux-gnu";
  char *Error = nullptr;
  LLVMMemoryBufferRef Input;
  LLVMModuleRef Module;
  LLVMTargetRef Target;
  bool Failed =
      LLVMCreateMemoryBufferWithContentsOfFile(Words[1], &Input, &Error) ||
      LLVMParseBitcodeInContext2(LLVMContextCreate(), Input, &Module) ||
      LLVMGetTargetFromTriple(Triple, &Target, &Error) ||
      LLVMTargetMachineEmitToFile(
          LLVMCreateTargetMachine(Target, Triple, "pwr9", "",
                                  LLVMCodeGenLevelAggressive, LLVMRelocPIC,
                                  LLVMCodeModelDefault),
          Module, Words[2], LLVMObjectFile, &Error);
  if (Error)
    std::fprintf(stderr, "%s\n", Error);
  return Failed;
}
