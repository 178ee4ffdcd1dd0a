# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
target_sources(RefoldObjects PRIVATE
  BranchFolding.cpp
  CFG/CleanUp.cpp
  CFG/ConditionalTailCalls.cpp
  CFG/EditableCFG.cpp
  CFG/RedundantBranches.cpp
  CFG/RedundantMoves.cpp
  Hoist/BranchSequence.cpp
  Hoist/Hoist.cpp
  Hoist/Speculate.cpp
  Layout/Alignment.cpp
  Layout/BlockOffsets.cpp
  Layout/BranchRanges.cpp
  Layout/FarJumps.cpp
  Layout/SizeLayout.cpp
  Layout/FallThroughs.cpp
  Layout/PrologueOrder.cpp
  TailMerge/Candidates.cpp
  TailMerge/CostModel.cpp
  TailMerge/LandingPads.cpp
  TailMerge/Rename.cpp
  TailMerge/Rewrite.cpp
  TailMerge/Tail.cpp
  Workarounds/NoMerge.cpp
  Workarounds/SharedPHIs.cpp
  Workarounds/StockFolder.cpp
)
