// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// On these targets -g adds unwind directives, which must decide no merge.
// DEFINE: %{target} =
// DEFINE: %{compile} = clang %{target} -Os -fno-asynchronous-unwind-tables -S -emit-llvm %s -o -
// DEFINE: %{code} = %llc -filetype=obj | llvm-objdump -d --no-leading-addr - | grep '^ '
// DEFINE: %{compare} = %{compile} | %{code} > %t.plain && %{compile} -g | %{code} | diff %t.plain -
// REDEFINE: %{target} = --target=i686-linux-gnu -fno-pic
// RUN: %{compare}
// REDEFINE: %{target} = --target=i686-windows-msvc
// RUN: %{compare}

void next(void);
_Noreturn void die(int, int, int, int, int, int, int, long, long);
extern int Wanted, Seen;

void pushesAndDies(int Kind, long Value) {
  if (Kind == 3)
    die(1, 2, 3, 4, 5, 6, 7, 8, Value);
  next();
  if (Wanted)
    die(1, 2, 3, 4, 5, 6, 7, Value, 8);
}

void tailCallsAfterEpilogues(void) {
  if (Wanted) {
    volatile int Local = 1;
    Seen = Local;
    next();
    return;
  }
  Seen = 1;
  next();
}
