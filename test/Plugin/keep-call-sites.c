// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// DEFINE: %{clang} = clang --target=x86_64-linux-gnu -Oz %s -o - -S
// DEFINE: %{keep} = env REFOLD_OPTIONS=-refold-keep-call-sites
// DEFINE: %{code} = -c -o %t.o && llvm-objcopy -O binary -j .text %t.o
//
// RUN: %{clang} -fpass-plugin=%plugin | FileCheck %s --check-prefix=MERGED
// MERGED: {{call|jmp}}{{.*}}fail
// MERGED-NOT: {{call|jmp}}{{.*}}fail
//
// RUN: %{keep} %{clang} -fpass-plugin=%plugin > %t.s
// RUN: grep 'call.*fail' %t.s | count 3
// RUN: grep 'call.*note' %t.s | count 2
// RUN: grep ud2 %t.s | count 2
//
// Loaded too late for the IR's passes, it still keeps what they left, also from
// the folders that stock runs.
// RUN: %{keep} %{clang} -fplugin=%plugin | grep 'call.*fail' | count 3
// RUN: %{clang} --target=thumbv7em-none-eabi -emit-llvm > %t.ll
// RUN: %llc %t.ll -o - -refold-keep-call-sites -refold-conservative \
// RUN:   | grep 'bl.*fail' | count 3
//
// Debug information changes nothing.
// RUN: %{keep} clang -Oz -fpass-plugin=%plugin %s %{code} %t.plain
// RUN: %{keep} clang -Oz -g -fpass-plugin=%plugin %s %{code} %t.debug
// RUN: cmp %t.plain %t.debug

_Noreturn void fail(int Code, int Line, int Column);
int note(int);

int check(int A, int B, int C) {
  if (A < 0)
    fail(1, 2, 3);
  if (B < 0)
    fail(4, 2, 3);
  if (C < 0)
    fail(5, 2, 3);
  return A + B + C;
}

// SimplifyCFG would make these one call.
int either(int A) {
  int Result;
  if (A)
    Result = note(1);
  else
    Result = note(7);
  return Result + 1;
}

int traps(int *A) {
  if (A[0])
    __builtin_trap();
  A[2] = 1;
  if (A[1])
    __builtin_trap();
  return 0;
}
