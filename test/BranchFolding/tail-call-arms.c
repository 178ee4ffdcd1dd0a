// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// An arm that ends in a tail call makes the call itself, and does not jump to
// another arm's.
// RUN: %to_ir -O2 | %llc | FileCheck %s
// RUN: %to_ir -O2 --target=aarch64-linux-gnu | %llc | FileCheck %s
// RUN: %to_ir -O2 --target=riscv64-linux-gnu | %llc | FileCheck %s
// CHECK-LABEL: choose:
// CHECK-NOT: {{(jmp|b|j)[[:space:]]+.LBB}}
int low(int), high(int), other(int);
int choose(int op, int x) {
  switch (op) {
  case 0:
    return low(x);
  case 1:
    return high(x);
  case 2:
    return low(x + 3);
  case 3:
    return high(x * 2);
  case 4:
    return low(x - 9);
  case 5:
    return high(~x);
  }
  return other(x);
}
