# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
target_sources(RefoldObjects PRIVATE
  BlockEnding.cpp
  BranchFolding.cpp
  CleanUp.cpp
  FlowGraph.cpp
  FrameState.cpp
  Hoist.cpp
  LandingPads.cpp
  Layout.cpp
  LiftArm.cpp
  NeedlessBranches.cpp
  NoMerge.cpp
  PrologueOrder.cpp
  Rename.cpp
  SharedPhiGuard.cpp
  ShortJumps.cpp
  StockFolderGuard.cpp
  Tail.cpp
  TailCalls.cpp
  TailCost.cpp
  TailMerge.cpp
  TailRewrite.cpp
  Twins.cpp
)
