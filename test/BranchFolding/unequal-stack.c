// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Two calls that never return push a different number of arguments.
// RUN: %to_ir -Os > %t.ll
// RUN: clang -c %S/Inputs/find-caller.c -o %t.main.o
// DEFINE: %{run} = clang %t.o %t.main.o -o %t && %t && %t second
// RUN: %native_object %t.ll -o %t.o && %{run} | FileCheck %s
// RUN: %native_object %t.ll -refold-conservative -o %t.o
// RUN: %{run} | FileCheck %s
// CHECK: caller found

_Noreturn void fatal(const char *, ...);
void validate(long a, long b) {
  if (a < 0)
    fatal("%ld", 1L, 2L, 3L, 4L, 5L, 6L);
  if (b < 0)
    fatal("%ld", 1L, 2L, 3L, 4L, 5L, 6L, 7L, 8L, 9L);
}
