// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// RUN: clang --target=powerpc64le-linux-gnu -mcpu=pwr9 -O2 -fno-unroll-loops \
// RUN:   -S -emit-llvm %s -o %t.ll
// RUN: %llc %t.ll -o - | FileCheck %s \
// RUN:   --implicit-check-not='{{fmr|vmr|xxlor|xscpsgndp}}'
// RUN: %llc %t.ll -refold-disable=ppc-fma-form -o - | not grep maddm
// RUN: %llc %t.ll -refold-conservative -o - | not grep maddm
// RUN: %llc %t.ll -O0 -o - | not grep maddm

typedef double V2 __attribute__((vector_size(16)));
typedef float V4 __attribute__((vector_size(16)));

#define FMA __builtin_elementwise_fma
#define LOOP(Name, T, Value)                                                   \
  void Name(T *restrict Out, const T *In, T A, T B, long N) {                  \
    for (long I = 0; I < N; I++)                                               \
      Out[I] = Value;                                                          \
  }
#define LOOPS(T)                                                               \
  LOOP(madd_##T, T, FMA(In[I], A, B))                                          \
  LOOP(msub_##T, T, FMA(In[I], A, -B))                                         \
  LOOP(nmadd_##T, T, -FMA(In[I], A, B))                                        \
  LOOP(nmsub_##T, T, -FMA(A, In[I], -B))

// CHECK-LABEL: madd_V2:
// CHECK: xvmaddmdp
// CHECK: xvm{{add|sub}}mdp
// CHECK: xvnmaddmdp
// CHECK: xvnm{{add|sub}}mdp
LOOPS(V2)
// CHECK-LABEL: madd_V4:
// CHECK: xvmaddmsp
// CHECK: xvm{{add|sub}}msp
// CHECK: xvnmaddmsp
// CHECK: xvnm{{add|sub}}msp
LOOPS(V4)

// The result is wanted where the first factor arrives.
#define SCALARS(T)                                                             \
  T madd_##T(T A, T B, T C) { return FMA(A, B, C); }                           \
  T msub_##T(T A, T B, T C) { return FMA(A, B, -C); }                          \
  T nmadd_##T(T A, T B, T C) { return -FMA(A, B, C); }                         \
  T nmsub_##T(T A, T B, T C) { return -FMA(A, B, -C); }

// CHECK-LABEL: madd_double:
// CHECK: xsmaddmdp 1, 2, 3
// CHECK: xsmsubmdp 1, 2, 3
// CHECK: xsnmaddmdp 1, 2, 3
// CHECK: xsnmsubmdp 1, 2, 3
SCALARS(double)
// CHECK-LABEL: madd_float:
// CHECK: xsmaddmsp 1, 2, 3
// CHECK: xsmsubmsp 1, 2, 3
// CHECK: xsnmaddmsp 1, 2, 3
// CHECK: xsnmsubmsp 1, 2, 3
SCALARS(float)

// In the first step all three inputs stay live, so one copy remains.
// CHECK-LABEL: polynomial:
// CHECK:      {{vmr|xxlor}}
// CHECK-NEXT: xvmaddadp
// CHECK-NEXT: xvmaddmdp
// CHECK-NEXT: xvmaddmdp
void polynomial(V2 *restrict Out, const V2 *In, V2 C0, V2 C1, V2 C2, V2 C3,
                long N) {
  for (long I = 0; I < N; I++)
    Out[I] = ((C3 * In[I] + C2) * In[I] + C1) * In[I] + C0;
}
