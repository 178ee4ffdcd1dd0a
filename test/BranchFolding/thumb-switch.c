// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A Thumb-1 table branch is later rewritten to code that sets the flags, so no comparison may be
// hoisted above it.
// RUN: clang --target=thumbv6m-none-eabi -Os -S -emit-llvm %s -o - | %llc | FileCheck %s
// CHECK: add pc,
// CHECK-COUNT-5: cmp r1, r2
void f0(void), f1(void), f2(void), f3(void), f4(void), g0(void), g1(void),
    g2(void), g3(void), g4(void);
void f(unsigned k, int a, int b) {
  switch (k) {
  case 0:
    if (a < b)
      f0();
    else
      g0();
    break;
  case 1:
    if (a < b)
      f1();
    else
      g1();
    break;
  case 2:
    if (a < b)
      f2();
    else
      g2();
    break;
  case 3:
    if (a < b)
      f3();
    else
      g3();
    break;
  case 4:
    if (a < b)
      f4();
    else
      g4();
    break;
  default:
    __builtin_unreachable();
  }
}
