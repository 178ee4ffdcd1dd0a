// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A store sinks into the loop's header and a mask rises above its branch, so the
// two versions are level only between the two.
// RUN: clang --target=thumbv7em-none-eabi -Oz -S -emit-llvm %s -o - \
// RUN:   | %llc -refold-verify-summary -o /dev/null 2>&1 | FileCheck %s
// CHECK: proved, 0 undecided, 0 failed
struct Wide {
  _Alignas(8) long long Parts[4];
} Last;
void skip(int Count, ...) {
  __builtin_va_list Arguments;
  __builtin_va_start(Arguments, Count);
  while (Count--)
    __builtin_va_arg(Arguments, double);
  Last = __builtin_va_arg(Arguments, struct Wide);
  __builtin_va_end(Arguments);
}
