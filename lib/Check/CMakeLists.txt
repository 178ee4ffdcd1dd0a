# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
target_sources(RefoldObjects PRIVATE
  Check.cpp
  Disjointness.cpp
  Executor.cpp
  Histories.cpp
  Image.cpp
  LaterStores.cpp
  Locations.cpp
  OpBuilder.cpp
  Pairing.cpp
  Product.cpp
  Program.cpp
  Promises.cpp
  Prover.cpp
  Replay.cpp
  Report.cpp
  Scratch.cpp
  Shape.cpp
  Speculation.cpp
  Terms.cpp
  Unwind.cpp
  X86Identities.cpp
)
