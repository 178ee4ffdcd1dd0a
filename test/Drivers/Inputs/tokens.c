// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Has copies to avoid and tails to merge, so that some of Refold's rules fire.

void emit(const char *Kind, long Value);
void finish(long Total, long Count);

long scan(const char *Text, long Seed) {
  long Total = Seed, Count = 0;
  for (; *Text; ++Text, ++Count) {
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
  return Total;
}
