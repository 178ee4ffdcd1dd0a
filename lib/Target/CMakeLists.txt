# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
target_sources(RefoldObjects PRIVATE
  AArch64.cpp
  ARM.cpp
  Mips.cpp
  PowerPC.cpp
  RISCV.cpp
  SizeModel.cpp
  SystemZ.cpp
  TargetTraits.cpp
  X86.cpp
  X86Size.cpp
)
