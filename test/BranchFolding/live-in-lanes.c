// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A successor that needs the upper half of a register keeps all of it live.
// REQUIRES: llvm-21 || llvm-22
// RUN: clang --target=aarch64-linux-gnu -O2 -S -emit-llvm %s -o - \
// RUN:   | %llc -aarch64-enable-subreg-liveness-tracking -refold-stats -refold-verify-summary \
// RUN:     -o /dev/null 2>&1 | FileCheck %s
// CHECK-DAG: refold: hoist{{(-by-dependence)?}}
// CHECK-DAG: 0 undecided, 0 failed
unsigned long f(unsigned long a, unsigned long b, int n) {
  unsigned long r = 1;
  while (n--) {
    r = r * b + (unsigned)r / 3;
    a = a / r;
  }
  return r + a;
}
