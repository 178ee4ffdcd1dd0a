# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
target_sources(RefoldObjects PRIVATE
  BranchFoldingPass.cpp
  IgnoreList.cpp
  Install.cpp
  LTOWarning.cpp
  MarkFunctions.cpp
  NewPassManagerWarning.cpp
  PowerPCPasses.cpp
  LoopHoistingPass.cpp
  RecolorPass.cpp
  ReplacementPass.cpp
  SharedPHIsPass.cpp
  Stamp.cpp
  TwoAddressPass.cpp
)
