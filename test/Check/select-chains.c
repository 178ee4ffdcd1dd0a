// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Without a conditional move, selects on one condition become a chain of like
// branches. Folding drops some, and the checker must see which.
//
// DEFINE: %{target} =
// DEFINE: %{check} = clang --target=%{target} -O2 -S -emit-llvm %s -o - \
// DEFINE:   | %llc -refold-stats -o /dev/null 2>&1 | FileCheck %s
// REDEFINE: %{target} = i386-linux-gnu -march=i586
// RUN: %{check}
// REDEFINE: %{target} = thumbv6m-none-eabi
// RUN: %if llvm-22 %{ %{check} %}
// REDEFINE: %{target} = powerpc-linux-gnu
// RUN: %{check}
// CHECK: refold: repeated-test

void use(int, int, int, int, int, int);

void chain(int c, int a, int b) {
  use(c ? a : b, c ? b : 7, c ? 4 : 28, c ? 28 : 4, c ? a + 1 : 9, c ? 3 : b);
}
