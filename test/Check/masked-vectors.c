// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A masked store's memory operand has no size, but the target knows its width.
//
// RUN: clang --target=aarch64-linux-gnu -march=armv8-a+sve -ffreestanding \
// RUN:   -O2 -S -emit-llvm %s -o - \
// RUN:   | %llc -refold-stats -o /dev/null 2>&1 | FileCheck %s
// CHECK: refold: {{hoist|sink}}-by-dependence

#include <arm_sve.h>

void either_order(int first, svint32_t x, svint32_t y, svbool_t lanes, int *p) {
  if (first) {
    svst1_vnum(lanes, p, 1, x);
    svst1(lanes, p, y);
  } else {
    svst1(lanes, p, y);
    svst1_vnum(lanes, p, 1, x);
  }
}
