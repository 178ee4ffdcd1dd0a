// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// DEFINE: %{ir} = clang -S -emit-llvm %s -o -
// DEFINE: %{small} = %llc -enable-machine-outliner=never -refold-stats
// RUN: %{ir} -Oz --target=thumbv7em-none-eabi | %{small} 2>&1 | FileCheck %s
// RUN: %{ir} -Oz --target=riscv32 | %{small} 2>&1 | FileCheck %s
// RUN: %{ir} -O2 --target=riscv32 | %{small} 2>&1 | not grep 'refold: result'
// RUN: %{ir} -Oz -DMAIN | %{small} -relocation-model=pic -filetype=obj -o %t.o 2> %t.stats
// RUN: grep result-before-calls %t.stats && clang %t.o -o %t && %t
int step(int), last(void);
void unlock(void), flush(int), report(int);

// CHECK-LABEL: constants:
// CHECK: unlock
// CHECK-NOT: unlock
__attribute__((noinline)) int constants(int x) {
  if (step(x) < 0) {
    report(1), unlock(), flush(0);
    return -1;
  }
  if (step(x - 1) < 0) {
    step(9), unlock(), flush(0);
    return -2;
  }
  if (step(x - 2) < 0) {
    last(), unlock(), flush(0);
    return -3;
  }
  return step(4);
}

// These results do not exist before the calls.
// CHECK-LABEL: from_the_call:
// CHECK: refold: result-before-calls 3
__attribute__((noinline)) int from_the_call(int x) {
  if (step(x) < 0) {
    report(1), unlock(), flush(0);
    return last() + 1;
  }
  if (step(x - 1) < 0) {
    step(9), unlock(), flush(0);
    return last() * 3;
  }
  return step(4);
}

#ifdef MAIN
#define OPAQUE __attribute__((noinline, weak))
static int calls;
OPAQUE int step(int x) { return x; }
OPAQUE int last(void) { return 5; }
OPAQUE void unlock(void) { calls++; }
OPAQUE void flush(int x) { calls += 10; }
OPAQUE void report(int x) {}
int main(void) {
  return !(constants(-1) == -1 && constants(0) == -2 && constants(1) == -3 &&
           constants(2) == 4 && from_the_call(-1) == 6 &&
           from_the_call(0) == 15 && calls == 55);
}
#endif
