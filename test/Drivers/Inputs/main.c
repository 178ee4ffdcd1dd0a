// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Prints "result 463 9924" when linked with tokens.c.

int printf(const char *, ...);
long scan(const char *Text, long Seed);

static long Checksum;

__attribute__((noinline)) void emit(const char *Kind, long Value) {
  Checksum = (Checksum * 7 + *Kind + Value) % 10007;
}

__attribute__((noinline)) void finish(long Total, long Count) {
  Checksum = (Checksum + Total * Count) % 10007;
}

int main(int Count, char **Words) {
  const char *volatile Text = "12 apples and 3 pears";
  long Total = scan(Text, Count);
  printf("result %ld %ld\n", Total, Checksum);
}
