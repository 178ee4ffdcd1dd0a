// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// One copy in a long block is worth saving only where size comes first.
// DEFINE: %{ir} = clang --target=powerpc64le-linux-gnu -mcpu=pwr9 \
// DEFINE:   -c -emit-llvm %s -o -
// RUN: %{ir} -O2 | %llc -pass-remarks-missed=refold 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=maddm
// RUN: %{ir} -Os | %llc | grep xsmaddmdp

// CHECK: ppc-fma-form: too few copies would go
double one_copy(double A, double B, double C, volatile int *Out) {
  Out[0] = Out[1] = Out[2] = Out[3] = Out[4] = Out[5] = 0;
  Out[6] = Out[7] = Out[8] = Out[9] = Out[10] = Out[11] = 0;
  return __builtin_fma(A, B, C);
}
