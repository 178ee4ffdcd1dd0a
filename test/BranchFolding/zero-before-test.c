// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// RUN: %to_ir -O2 -fno-unroll-loops -fno-vectorize | %llc | FileCheck %s --implicit-check-not=retq --implicit-check-not='xorl %eax'
// CHECK: xorl %eax, %eax
// CHECK-NEXT: testl
// CHECK: retq

long weighted(const long *p, int n) {
  long s = 0;
  for (int i = 0; i < n; i++)
    s = s * 5 + p[i];
  return s;
}
