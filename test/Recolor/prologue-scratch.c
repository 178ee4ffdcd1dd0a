// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A shrink-wrapped prologue overwrites scratch registers without asking whether
// they are live: to probe the stack, or in RISC-V's routine that saves
// registers. No value may move into those.
// DEFINE: %{ir} = clang -S -emit-llvm %s -o -
// DEFINE: %{object} = %llc -relocation-model=pic -filetype=obj -o %t.o
// DEFINE: %{rv} = --target=riscv64-linux-gnu
// DEFINE: %{run} = clang %{rv} -static -fuse-ld=lld %t.o %S/Inputs/scratch-main.c \
// DEFINE:   -o %t && qemu-riscv64 %t
//
// RUN: %{ir} -O2 -fstack-clash-protection | %{object}
// RUN: clang %t.o %S/Inputs/scratch-main.c -o %t && %t
// RUN: %{ir} %{rv} -Os -msave-restore -DSAVES | %{object} && %{run}
// RUN: %if llvm-22 %{ %{ir} %{rv} -Os -fstack-clash-protection | %{object} && %{run} %}

long use(char *, long);

long loaded(volatile long *q) {
  long z = q[150], a = q[100], b = q[101], c = q[102];
  long y0 = q[0], y1 = q[1], y2 = q[2], y3 = q[3];
  q[20] = y0, q[21] = y1, q[22] = y2, q[23] = y3;
  if (q[9] * z == 0)
    return 0;
  char buffer[40000];
  return use(buffer, a * b * c) + 1;
}

#ifdef SAVES
long passed(volatile long *q, long a, long b, long c, long d, long e, long f) {
  long z = q[151], y0 = q[0], y1 = q[1];
  q[20] = y0, q[21] = y1, q[24] = y0, q[25] = y1;
  if (q[9] == z)
    return 0;
  __asm__ volatile("" ::: "s2");
  __asm__ volatile("" ::: "memory");
  q[190] = 0;
  return q[199] * a * b * c * d * e * f;
}
#else
long passed(volatile long *q, long a, long b, long c, long d, long e) {
  long y0 = q[0], y1 = q[1];
  q[20] = y0, q[21] = y1, q[24] = y0, q[25] = y1;
  if (q[9] == 0)
    return 0;
  char buffer[40000];
  __asm__ volatile("" ::"m"(buffer));
  __asm__ volatile("" ::: "memory");
  q[190] = 0;
  return q[199] * a * b * c * d * e;
}
#endif
