# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
target_sources(RefoldObjects PRIVATE
  Liveness.cpp
  LowerSubregs.cpp
  LowerTies.cpp
  RegisterEvents.cpp
  Reorder.cpp
  Replacement.cpp
  ResultBeforeCalls.cpp
  TargetForms.cpp
  TieOptimizer.cpp
  TiePreference.cpp
  TwoAddress.cpp
  ValueFlow.cpp
  X86Forms.cpp
)
