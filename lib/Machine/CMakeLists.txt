# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
target_sources(RefoldObjects PRIVATE
  DebugValues.cpp
  MemOperands.cpp
  Operands.cpp
  RegisterFlags.cpp
  X86Size.cpp
  InstrSize.cpp
  Iterations.cpp
  Motion.cpp
)
