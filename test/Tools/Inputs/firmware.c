// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// For a GCC cross compiler: it needs that compiler's headers and short enums.

#include <stdio.h>

enum Small { Only };
_Static_assert(sizeof(enum Small) == 1, "the enums of arm-none-eabi-gcc");

#define PASTE(A, B) A##B
#define TWICE(A) PASTE(A, A)
#define LONG_NAME TWICE(TWICE(TWICE(TWICE(TWICE(a_very_long_name_)))))

volatile long Port;

__attribute__((noinline)) _Noreturn void
fail(const char *What, const char *File, int Line, const char *Function) {
  for (;;)
    Port = *What + *File + Line + *Function + puts(What);
}

// Refold shares more of these three calls than stock does.
__attribute__((noinline)) long LONG_NAME(volatile long *Values, long N) {
  if (!Values)
    fail("null", "file", 1, "function");
  if (N < 1)
    fail("small", "file", 2, "function");
  if (N > 100)
    fail("large", "file", 3, "function");
  return Values[N];
}

// Refold leaves it alone, but it moves when the function above shrinks.
__attribute__((annotate("refold-disable"), noinline)) void moved(long N) {
  while (Port < N)
    Port += 0x12345678;
}

int main(void) {
  moved(Port);
  if (Port)
    fail("port", "other", Port, "main");
  return LONG_NAME((long *)Port, Port);
}
