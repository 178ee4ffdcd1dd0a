# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
target_sources(RefoldObjects PRIVATE
  LTOWarning.cpp
  NewPassManagerWarning.cpp
  Install.cpp
  Stamp.cpp
  ReplacementPass.cpp
  BranchFoldingPass.cpp
  EarlyFoldingPass.cpp
  PowerPCPasses.cpp
  TwoAddressPass.cpp
)
