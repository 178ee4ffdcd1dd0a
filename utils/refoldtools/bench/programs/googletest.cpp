// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The googletest library, comparing values and describing their differences.
#include <src/gtest-all.cc>

#include "workload.h"

static void mixResult(const testing::AssertionResult &Result) {
  mixBytes(Result.message(), strlen(Result.message()));
}

int main(int, char **Arguments) {
  std::string Left, Right;
  for (int Line = 0; Line < 40; ++Line) {
    Left += "line " + std::to_string(Line) + "\n";
    Right += "line " + std::to_string(Line % 7 ? Line : -Line) + "\n";
  }
  for (int I = 150 * atoi(Arguments[1]); I > 0; --I) {
    mixResult(testing::internal::CmpHelperEQ("Left", "Right", Left, Right));
    mixResult(testing::IsSubstring("needle", "Left", std::to_string(I), Left));
    mixResult(testing::DoubleLE("I", "limit", I, 75));
  }
  return printChecksum();
}
