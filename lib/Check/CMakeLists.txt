# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
target_sources(RefoldObjects PRIVATE
  Allocation.cpp
  AttributeRefinement.cpp
  Check.cpp
  Disjointness.cpp
  Form.cpp
  FunctionSnapshot.cpp
  InstrPairing.cpp
  Locations.cpp
  Moves.cpp
  OpBuilder.cpp
  Program.cpp
  RegisterFile.cpp
  Relation.cpp
  Replay.cpp
  Report.cpp
  ScratchFunction.cpp
  Shape.cpp
  Simulation.cpp
  Unwind.cpp
  X86Identities.cpp
)
