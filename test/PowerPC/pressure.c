// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Spills of every common class from compiled code, in a frame too large for a
// 16-bit offset.
// DEFINE: %{triple} = powerpc64le-linux-gnu
// DEFINE: %{cpu} = pwr8
// DEFINE: %{compile} = clang --target=%{triple} -mcpu=%{cpu} -O2 -fno-pie \
// DEFINE:   -c -emit-llvm %s -o - | %llc -refold-stats -filetype=obj -o %t.o \
// DEFINE:   2>&1 | FileCheck %s
// DEFINE: %{build} = %{compile} && %{triple}-gcc -static %t.o -o %t
// CHECK: ppc-copy
// CHECK: ppc-spill
// CHECK: ppc-reload

// RUN: %{build} && qemu-ppc64le -cpu power8 %t
// REDEFINE: %{cpu} = pwr10
// RUN: %{build} && qemu-ppc64le -cpu power10 %t
// REDEFINE: %{triple} = powerpc64-linux-gnu
// REDEFINE: %{cpu} = pwr9
// RUN: %{build} && qemu-ppc64 -cpu power9 %t
// REDEFINE: %{triple} = powerpc-linux-gnu
// REDEFINE: %{cpu} = 7400
// RUN: %{build} && qemu-ppc -cpu 7400 %t

typedef int V4 __attribute__((vector_size(16)));

#define EIGHT(X, N)                                                            \
  X(N##0) X(N##1) X(N##2) X(N##3) X(N##4) X(N##5) X(N##6) X(N##7)
#define MANY(X) EIGHT(X, 1) EIGHT(X, 2) EIGHT(X, 3)

volatile long Integers[40];
volatile double Doubles[40];
volatile float Floats[40];
volatile V4 Vectors[40];

__attribute__((noinline)) static void touch(char *Memory) {
  __asm__ volatile("" : : "r"(Memory) : "memory");
}

__attribute__((noinline)) static int survive(void) {
  char Large[70000];
#define LOAD(N)                                                                \
  long I##N = Integers[N];                                                     \
  double D##N = Doubles[N];                                                    \
  float F##N = Floats[N];                                                      \
  V4 V##N = Vectors[N];
  MANY(LOAD)
#ifdef __MMA__
  typedef __vector unsigned char Bytes;
  __vector_quad Accumulator;
  __builtin_mma_build_acc(&Accumulator, (Bytes)V10, (Bytes)V11, (Bytes)V12,
                          (Bytes)V13);
  __builtin_mma_xvf32gerpp(&Accumulator, (Bytes){0}, (Bytes){0});
#endif
  touch(Large);
  int Right = 1;
#ifdef __MMA__
  V4 Rows[4];
  __builtin_mma_disassemble_acc(Rows, &Accumulator);
  for (int Row = 0; Row < 4; Row++)
    Right &= Rows[Row][3] == (10 + Row) << 24;
#endif
#define COMPARE(N)                                                             \
  Right &= I##N == N && D##N == N && F##N == -N && V##N[0] == N &&             \
           V##N[3] == N << 24;
  MANY(COMPARE)
  return Right;
}

int main(void) {
  for (int I = 0; I < 40; I++) {
    Doubles[I] = Integers[I] = I;
    Floats[I] = -I;
    Vectors[I] = (V4){I, 0, 0, I << 24};
  }
  return !survive();
}
