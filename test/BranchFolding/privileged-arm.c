// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// LLVM's tables give `mfmsr` no side effect, yet it traps in user mode. A constant in its place is
// lifted.
// DEFINE: %{compile} = clang --target=powerpc64le-linux-gnu -Os -S -emit-llvm %s -o -
// DEFINE: %{run} = %llc -refold-stats -filetype=obj -o %t.o 2> %t.fired && \
// DEFINE:   powerpc64le-linux-gnu-gcc -static %t.o -o %t && qemu-ppc64le %t
// RUN: %{compile} '-DRARE=__builtin_ppc_mfmsr()' | %{run}
// RUN: not grep lift-arm %t.fired
// RUN: %{compile} -DRARE=7 | %{run}
// RUN: grep lift-arm %t.fired
volatile int sink;
__attribute__((noinline)) unsigned state(int kernel, unsigned v) {
  unsigned r;
  if (__builtin_expect(kernel, 0))
    r = RARE;
  else {
    sink = v;
    r = sink + 1;
  }
  sink = r;
  sink = r ^ v;
  sink = r - 3;
  return r * v;
}
int main(void) { return state(sink, 4) != 20; }
