// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Under gdb, a backtrace names the check that failed, or no line of this file.
//
// DEFINE: %{clang} = clang -g -fpass-plugin=%plugin %s -o %t
// DEFINE: %{gdb} = gdb -nx -batch -ex run -ex backtrace --args %t
// DEFINE: %{names} = 2>&1 | FileCheck %s --check-prefix
//
// RUN: env REFOLD_OPTIONS=-refold-stats %{clang} -Oz 2>&1 | grep merge-tails
// RUN: %{gdb} %{names} NONE
// RUN: %{gdb} 1 2 %{names} NONE
// NONE: in take ({{.*}}) at {{.*}}<merged>:1
// NONE: in main ({{.*}}) at {{.*}}backtrace.c:
//
// RUN: %{clang} -O2
// RUN: %{gdb} %{names} SMALL-OR-NONE
// RUN: %{gdb} 1 2 %{names} LARGE-OR-NONE
//
// RUN: env REFOLD_OPTIONS=-refold-keep-call-sites %{clang} -Oz
// RUN: %{gdb} %{names} SMALL
// RUN: %{gdb} 1 2 %{names} LARGE
//
// The extra file suits the assembler and each form of line table.
// RUN: %{clang} -Oz -S && clang -Wa,--fatal-warnings -c -x assembler %t -o %t.o
// RUN: %{clang} -Oz -c -gdwarf-4 && llvm-dwarfdump --verify %t
// RUN: %{clang} -Oz -c -gembed-source && llvm-dwarfdump --verify %t

#include <assert.h>

// The last two checks fail with no argument, and with two.
__attribute__((noinline)) int take(int *Values, int N) {
  assert(Values != 0);
  // SMALL: in take ({{.*}}) at {{.*}}backtrace.c:[[#@LINE + 2]]
  // SMALL-OR-NONE: in take ({{.*}}) at {{.*(<merged>:1|backtrace.c:34)$}}
  assert(N > 1);
  // LARGE: in take ({{.*}}) at {{.*}}backtrace.c:[[#@LINE + 2]]
  // LARGE-OR-NONE: in take ({{.*}}) at {{.*(<merged>:1|backtrace.c:37)$}}
  assert(N < 3);
  return Values[N];
}

int main(int Count, char **Words) {
  int Values[3] = {0};
  return take(Values, Count);
}
