// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// RUN: %to_ir -O2 | %llc | FileCheck %s --implicit-check-not=test{{[bl]}} --implicit-check-not=LBB
// CHECK: movl (%rdi), %eax
// CHECK-NEXT: #MEMBARRIER
// CHECK-NEXT: retq

int poll_ready(_Atomic int *state) {
  int s = __c11_atomic_load(state, __ATOMIC_RELAXED);
  if (s & 4)
    __c11_atomic_thread_fence(__ATOMIC_ACQUIRE);
  return s;
}
