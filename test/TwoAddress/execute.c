// This program must print what it does unoptimised. Every rule fires in it but
// several-ties, which has an executed test of its own.
// RUN: clang -O0 %s -o %t.plain && %t.plain > %t.expected
// RUN: clang -O2 -S -emit-llvm %s -o %t.ll
// DEFINE: %{options} =
// DEFINE: %{check} = %llc -O2 -relocation-model=pic -filetype=obj %{options} \
// DEFINE:   %t.ll -o %t.o 2> %t.log && clang %t.o -o %t && \
// DEFINE:   %t | diff %t.expected -

// REDEFINE: %{options} = -refold-stats
// RUN: %{check}
// RUN: FileCheck %s < %t.log
// REDEFINE: %{options} = -early-live-intervals
// RUN: %{check}
// REDEFINE: %{options} = -refold-conservative
// RUN: %{check}

// CHECK-DAG: refold: commute {{[0-9]}}
// CHECK-DAG: refold: three-address
// CHECK-DAG: refold: unfold-load
// CHECK-DAG: refold: sink-past-last-use
// CHECK-DAG: refold: raise-last-use
// CHECK-DAG: refold: sink-converted
// CHECK-DAG: refold: commute-chain
// CHECK-DAG: refold: convert-chain
// CHECK-DAG: refold: move-group
// CHECK-DAG: refold: self-shuffle
// CHECK-DAG: refold: unfold-immediate
// CHECK-DAG: refold: shift-to-multiply

#include <stdio.h>

#define KERNEL __attribute__((noinline))
typedef unsigned long word;
typedef float four __attribute__((vector_size(16)));
typedef double two __attribute__((vector_size(16)));

volatile word out[4];
word table[8] = {3, 1, 4, 1, 5, 9, 2, 6};

KERNEL word sink(word a, word b) {
  word d = a - b;
  out[0] = a;
  return d;
}

KERNEL word lift(word a, word b) {
  out[0] = a - b;
  return a * 1234567;
}

KERNEL word group(word a, word b) {
  out[0] = a - b;
  return (a * 1234567) ^ (a * 7654321);
}

KERNEL word unfold(word a, const word *p) {
  word x = a ^ *p;
  return x / (a | 1);
}

KERNEL word total(const word *p, word key) {
  word sum = 0, *end = table + 8;
  for (; p != end; p++) {
    word d = *p ^ key;
    sum ^= d * d;
    if (d == 0)
      break;
  }
  return sum;
}

KERNEL word across_blocks(word a, word b) {
  if (out[1])
    out[2] = a;
  return sink(out[0] * 3 ^ a, b);
}

KERNEL word across_call(word a, word b) {
  return sink(a, b) ? a + 40 : lift(a + 1, b);
}

KERNEL word step(word a, word b) {
  word next = a + 8;
  return a < b ? next : b;
}

KERNEL word two_ties(word a, word b) {
  word x = a, y = b;
  __asm__("xaddq %0, %1" : "+r"(x), "+r"(y));
  out[0] = a;
  return x * 3 + y;
}

KERNEL word masks(word a) {
  unsigned low = a;
  return ((a & 4080) - a) * ((low ^ 0x80001234u) - low) - ((a | 0x7000) - a);
}

#ifdef __OPTIMIZE__
__attribute__((minsize))
#endif
KERNEL word shifts(word a) {
  return (a << 5) ^ a;
}

KERNEL word shuffles(four f, two d) {
  f = f - __builtin_shufflevector(f, f, 3, 0, 2, 1);
  f = f - __builtin_shufflevector(f, f, 0, 0, 1, 1) * 3;
  f = f - __builtin_shufflevector(f, f, 2, 2, 3, 3) * 5;
  f = f - __builtin_shufflevector(f, f, 0, 1, 0, 1) * 7;
  d = d - __builtin_shufflevector(d, d, 1, 0) * 3;
  d = d - __builtin_shufflevector(d, d, 1, 1) * 5;
  d = d - __builtin_shufflevector(d, d, 0, 0) * 7;
  return (long)(f[0] + 3 * f[1] + 5 * f[2] + 7 * f[3] + d[0] + 11 * d[1]);
}

static void show(word result) { printf("%lx %lx\n", result, out[0]); }

int main(void) {
  word a = 1, b = 9;
  for (int i = 0; i < 50; i++) {
    show(sink(a, b));
    show(lift(a, b));
    show(group(a, b));
    show(unfold(a, &table[i & 7]));
    show(total(&table[i & 7], a & 7));
    show(across_blocks(a, b));
    show(across_call(a, i & 1 ? a : b));
    show(step(a, b));
    show(two_ties(a, b));
    show(masks(a));
    show(shifts(a));
    show(shuffles((four){a & 15, b & 15, i, 2}, (two){a & 255, i}));
    a = a * 6364136223846793005 + 1442695040888963407;
    b ^= a >> 7;
  }
}
