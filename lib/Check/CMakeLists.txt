# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
target_sources(RefoldObjects PRIVATE
  AttributeRefinement.cpp
  Check.cpp
  Disjointness.cpp
  Executor.cpp
  FunctionSnapshot.cpp
  Histories.cpp
  LaterStores.cpp
  Locations.cpp
  OpBuilder.cpp
  Pairing.cpp
  Product.cpp
  Program.cpp
  Prover.cpp
  Replay.cpp
  Report.cpp
  ScratchFunction.cpp
  Shape.cpp
  Speculation.cpp
  Terms.cpp
  Unwind.cpp
  X86Identities.cpp
)
