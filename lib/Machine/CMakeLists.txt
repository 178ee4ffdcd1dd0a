# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
target_sources(RefoldObjects PRIVATE
  CodeMotionLegality.cpp
  DebugValues.cpp
  FrameState.cpp
  InstrEquivalence.cpp
  LoopVariantPointers.cpp
  MemOperands.cpp
  Operands.cpp
  PhysLiveness.cpp
  RegisterFlags.cpp
)
