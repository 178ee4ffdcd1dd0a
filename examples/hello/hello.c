// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Small, with copies to avoid and tails to merge. Prints "checksum 9924".

#include <stdio.h>

static long Checksum;

__attribute__((noinline)) void emit(const char *Kind, long Value) {
  Checksum = (Checksum * 7 + *Kind + Value) % 10007;
}

__attribute__((noinline)) void finish(long Total, long Count) {
  Checksum = (Checksum + Total * Count) % 10007;
}

__attribute__((noinline)) void scan(const char *Text, long Total) {
  for (long Count = 0; *Text; ++Text, ++Count) {
    long Mixed = Total + *Text;
    if (*Text >= '0' && *Text <= '9') {
      emit("digit", Mixed ^ Total);
      finish(Total, Count);
    } else if (*Text == ' ') {
      finish(Mixed, Count);
      emit("space", Count);
      finish(Total, Count);
    }
    Total = (Mixed * 31 + Total) % 1009;
  }
}

int main(void) {
  scan("12 apples and 3 pears", 1);
  printf("checksum %ld\n", Checksum);
}
