// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Both arms interleave the same bytes, and only one needs the second input.
// RUN: %to_ir -O2 | %native_object -o %t.o && clang %t.o -o %t
// RUN: %t | FileCheck %s
// CHECK-COUNT-2: 1 11 2 12

#include <stdio.h>
typedef unsigned char b16 __attribute__((vector_size(16)));
volatile b16 kept, other;
#define FULL                                                                   \
  __builtin_shufflevector(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6,   \
                          22, 7, 23)
#define HALF                                                                   \
  __builtin_shufflevector(a, a, 0, -1, 1, -1, 2, -1, 3, -1, 4, -1, 5, -1, 6,   \
                          -1, 7, -1)
__attribute__((noinline)) void note(void) { __asm__ volatile(""); }
__attribute__((noinline)) void full_first(b16 b, b16 a, int all) {
  if (all) {
    kept = FULL;
    other = b;
    note();
  } else
    other = HALF;
}
__attribute__((noinline)) void half_first(b16 b, b16 a, int half) {
  if (half) {
    other = HALF;
    note();
  } else {
    kept = FULL;
    other = b;
  }
}
volatile int yes = 1;
int main(void) {
  b16 a = {1, 2, 3, 4}, b = {11, 12, 13, 14};
  full_first(b, a, yes);
  printf("%d %d %d %d\n", kept[0], kept[1], kept[2], kept[3]);
  half_first(b, a, !yes);
  printf("%d %d %d %d\n", kept[0], kept[1], kept[2], kept[3]);
}
