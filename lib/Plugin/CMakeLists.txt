# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
target_sources(RefoldObjects PRIVATE
  Install.cpp
  ReplacementPass.cpp
  BranchFoldingPass.cpp
  PlacementPass.cpp
  TwoAddressPass.cpp
)
