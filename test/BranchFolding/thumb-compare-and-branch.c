// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A branch that is written anew still kills the flags, which `cbz` requires.
// RUN: clang --target=thumbv8m.base-none-eabi -Os -S -emit-llvm %s -o - | %llc | FileCheck %s
// CHECK-COUNT-2: {{cbn?z}}

int next(int);
extern volatile int Seen;

int twoTests(int A, int B) {
  if (__builtin_expect(!A, 0))
    return next(1) + 1;
  Seen = 1;
  if (__builtin_expect(!B, 0))
    return next(2) + 2;
  Seen = 2;
  return 0;
}
