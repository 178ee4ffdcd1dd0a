# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
target_sources(RefoldObjects PRIVATE
  BitState.cpp Moves.cpp Order.cpp StackSlots.cpp Sums.cpp Witness.cpp)
