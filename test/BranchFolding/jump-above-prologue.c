// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The unwind table has no frame above a shrink-wrapped prologue, so a jump that
// runs in the frame must not stand there.
// RUN: %to_ir -Os --target=riscv64-linux-gnu | %llc | FileCheck %s
// CHECK-NOT: {{[[:space:]]}}j{{[[:space:]]}}
// CHECK: addi sp, sp, -
int g(int);
#define TEN(n)                                                                 \
  g(n##0), g(n##1), g(n##2), g(n##3), g(n##4), g(n##5), g(n##6), g(n##7),      \
      g(n##8), g(n##9)
int f(int a, int *p) {
  if (!a)
    return p[0] + p[1] * p[2];
  if (g(0) && g(1) && g(2) && g(3))
    TEN(), TEN(1), TEN(2), TEN(3), TEN(4);
  return g(99) + 1;
}
