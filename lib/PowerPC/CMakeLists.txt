# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
target_sources(RefoldObjects PRIVATE
  Arithmetic.cpp
  Combiner.cpp
  Commute.cpp
  Copies.cpp
  CopySequences.cpp
  FMAChains.cpp
  FMAForms.cpp
  FieldRotates.cpp
  Hooks.cpp
  Names.cpp
  Ordering.cpp
  Spills.cpp
  Sums.cpp
  Timing.cpp
  VTablePatch.cpp
)
