// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Formats integers, floating-point numbers, strings and ranges.
#define FMT_HEADER_ONLY
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <vector>

#include "workload.h"

int main(int, char **Arguments) {
  for (int I = 20000 * atoi(Arguments[1]); I > 0; --I) {
    std::string Text =
        fmt::format("{:>8} {:#x} {} {:.3f} {:e} {:*^12} {}", I, I * 31ULL,
                    I / 3.0, I * 0.01F, I * 1e10, "text", std::vector{I, -I});
    mixBytes(Text.data(), Text.size());
  }
  return printChecksum();
}
