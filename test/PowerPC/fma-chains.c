// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// DEFINE: %{ir} = clang --target=powerpc64le-linux-gnu -mcpu=pwr9 -ffast-math \
// DEFINE:   -O2 -fno-slp-vectorize -fno-vectorize -S -emit-llvm %s -o -
// RUN: %{ir} > %t.ll
// RUN: %llc -O2 %t.ll -o - | FileCheck %s
// RUN: %llc -O3 %t.ll -o - | FileCheck %s

// The rule needs both flags, a model of the processor, and a wish for speed.
// DEFINE: %{unfired} = -refold-stats -o /dev/null 2>&1 | not grep fma-chains
// RUN: sed 's/ fast / reassoc contract /' %t.ll | %llc %{unfired}
// RUN: sed 's/ fast / nsz contract /' %t.ll | %llc %{unfired}
// RUN: sed 's/"pwr9"/"970"/' %t.ll | %llc %{unfired}
// RUN: %{ir} -Os | %llc %{unfired}
// RUN: %llc %t.ll -refold-conservative %{unfired}

// Debug information changes nothing.
// RUN: %llc -O3 %t.ll -filetype=obj -o - \
// RUN:   | llvm-objcopy -O binary -j .text - %t.plain
// RUN: %{ir} -g | %llc -O3 -filetype=obj -o - \
// RUN:   | llvm-objcopy -O binary -j .text - %t.debug
// RUN: cmp %t.plain %t.debug

#define P(I) A[I] * B[I]

// A chain starts with a multiply, or with S.
// CHECK-LABEL: all_plus:
// CHECK-COUNT-3: xsmuldp
// CHECK-NOT: xsmuldp
double all_plus(const double *A, const double *B, double S) {
  return S + P(0) + P(1) + P(2) + P(3) + P(4) + P(5) + P(6) + P(7);
}

// CHECK-LABEL: alternating:
// CHECK-COUNT-3: xsmuldp
// CHECK-NOT: xsmuldp
double alternating(const double *A, const double *B, double S) {
  return S + P(0) - P(1) + P(2) - P(3) + P(4) - P(5) + P(6) - P(7);
}

// Eight sums keep the units busy: one chain each, and no add to join chains.
// CHECK-LABEL: matrix:
// CHECK-NOT: xvadddp
// CHECK: blr
typedef double V2 __attribute__((vector_size(16)));
void matrix(V2 *restrict C, const double *A, const V2 *B) {
#pragma unroll
  for (int I = 0; I < 8; I++) {
    const double *Row = A + I / 2 * 4;
    const V2 *Column = B + I % 2;
    C[I] = Row[0] * Column[0] + Row[1] * Column[2] + Row[2] * Column[4] +
           Row[3] * Column[6];
  }
}

// Only one instruction lies between S and the next S.
// CHECK-LABEL: recurrence:
// CHECK: .LBB{{.*}}:
// CHECK-NOT: xs{{[a-z]+}} {{(.*, )?}}1{{(,|$)}}
// CHECK: xsmaddmdp 1,
// CHECK-NEXT: bdnz
double recurrence(double S, const double *A, const double *B, double K,
                  long N) {
#pragma nounroll
  do {
    S = S * K + P(0) + P(1) - P(2);
    A += 3;
  } while (--N);
  return S;
}
