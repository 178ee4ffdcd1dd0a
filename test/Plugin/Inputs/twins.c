// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Two functions with one body, in which several rules fire.

void emit(long Value);
void finish(long Total, long Count);
_Noreturn void fail(int Code, int Line, int Column);

#define BODY                                                                   \
  if (Seed < 0) {                                                              \
    emit(Seed);                                                                \
    fail(1, 2, 3);                                                             \
  }                                                                            \
  if (!Text) {                                                                 \
    finish(Seed, 0);                                                           \
    fail(1, 2, 3);                                                             \
  }                                                                            \
  long Total = Seed, Count = 0;                                                \
  for (; *Text; ++Text, ++Count) {                                             \
    long Mixed = Total + *Text;                                                \
    if (*Text == '0') {                                                        \
      emit(Mixed ^ Total);                                                     \
      finish(Total, Count);                                                    \
    } else if (*Text == ' ') {                                                 \
      finish(Mixed, Count);                                                    \
      emit(Count);                                                             \
      finish(Total, Count);                                                    \
    }                                                                          \
    Total = (Mixed * 31 + Total) % 1009;                                       \
  }                                                                            \
  return Total;

long second(const char *Text, long Seed) { BODY }
long first(const char *Text, long Seed) { BODY }
