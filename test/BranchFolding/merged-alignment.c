// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Were the aligned and the unaligned load made one, it could promise no alignment: a later pass
// unfolds it, and picks the opcode from its first memory operand.
// RUN: %to_ir -O2 -mfma | %native_object -refold-stats -o %t.o 2>&1 | FileCheck %s
// RUN: clang %t.o -o %t && qemu-x86_64 -cpu max %t | FileCheck %s --check-prefix=RESULT
// RUN: llvm-objdump -d --disassemble-symbols=scale %t.o | grep 'vmovups.*(%rdi),'
// CHECK: refold: unfold-load
// RESULT: sum 20 fast 0 slow 1
#include <immintrin.h>
#include <stdint.h>
#include <stdio.h>
volatile int fast, slow;
__m128 out[3];
__attribute__((noinline)) void scale(__m128 a, __m128 b, const float *p,
                                     __m128 *q) {
  if ((uintptr_t)p % 16 == 0) {
    __m128 r = _mm_fmadd_ps(a, b, _mm_load_ps(p));
    q[0] = r, q[1] = a, q[2] = b;
    fast++;
  } else {
    __m128 r = _mm_fmadd_ps(a, b, _mm_loadu_ps(p));
    q[1] = b, q[0] = r, q[2] = a;
    slow = 1;
  }
}
int main(void) {
  static _Alignas(16) float data[8] = {0, 1, 2, 3, 6};
  const float *volatile p = data + 1;
  scale(_mm_set1_ps(1), _mm_set1_ps(2), p, out);
  printf("sum %g fast %d slow %d\n",
         out[0][0] + out[0][1] + out[0][2] + out[0][3], fast, slow);
}
