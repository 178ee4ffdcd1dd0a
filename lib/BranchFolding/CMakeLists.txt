# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
target_sources(RefoldObjects PRIVATE
  BranchFolding.cpp
  CleanUp.cpp
  FlowGraph.cpp
  FrameState.cpp
  Hoist.cpp
  LandingPads.cpp
  Layout.cpp
  NeedlessBranches.cpp
  StockFolderGuard.cpp
  Tail.cpp
  TailCalls.cpp
  TailCost.cpp
  TailMerge.cpp
  TailRewrite.cpp
  Twins.cpp
)
