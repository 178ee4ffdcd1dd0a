// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// RUN: %to_ir -O2 > %t.ll
// RUN: %llc %t.ll -refold-stats -o - 2> %t.stats | FileCheck %s
// RUN: FileCheck %s --check-prefix=FIRED < %t.stats
// FIRED-DAG: refold: speed-layout
// FIRED-DAG: refold: drop-padding
//
// Neither rule touches code that is optimised for size, or aligned on request.
// DEFINE: %{neither} = -refold-stats -o /dev/null 2>&1 | FileCheck %s --check-prefix=NEITHER \
// DEFINE:   --implicit-check-not=speed-layout --implicit-check-not=drop-padding
// RUN: %to_ir -Os | %llc %{neither}
// RUN: %llc %t.ll -align-all-nofallthru-blocks=4 %{neither}
// RUN: %llc %t.ll -align-loops=32 %{neither}
// NEITHER: refold: merge-tails
//
// RUN: %to_ir -O2 -DMAIN | %native_object -o %t.o && clang %t.o -o %t
// RUN: %t | FileCheck %s --check-prefix=OUTPUT
// OUTPUT: -1 -1 3 =3 -1 -1 -1 =-1 1 2 3 1 3 5 1 2 3 4 5 2 4 3 5 6
void note(int);

// The loop is turned so that no jump enters or closes it, and stays aligned.
// CHECK-LABEL: find:
// CHECK-NOT: jmp
// CHECK: .p2align 4
// CHECK-NEXT: [[TOP:.LBB0_[0-9]+]]:
// CHECK-NOT: jmp
// CHECK: jne [[TOP]]
int find(const int *v, int n, int key) {
  for (int i = 0; i < n; i++) {
    if (v[i] == key) {
      note(i);
      return i;
    }
    if (v[i] & 1)
      note(-1);
  }
  return -1;
}

// No padding lies inside the loop.
// CHECK-LABEL: bits:
// CHECK: .p2align 4
// CHECK-NOT: .p2align
// CHECK: .Lfunc_end
void bits(const int *v, int n) {
  for (int i = 0; i < n; i++) {
    int x = v[i];
    if (x & 1)
      note(1);
    if (x & 2)
      note(2);
    if (x & 4)
      note(3);
    if (x & 8)
      note(4);
    if (x & 16)
      note(5);
  }
}

// A short loop keeps its alignment, though the padding runs once.
// CHECK-LABEL: each:
// CHECK: .p2align 4
// CHECK: callq note
void each(const int *v, int n) {
  for (int i = 0; i < n; i++)
    note(v[i]);
}

#ifdef MAIN
int printf(const char *, ...);
__attribute__((weak)) void note(int x) { printf("%d ", x); }
int main(void) {
  static const int v[] = {7, 21, 0, 31, 10}, w[] = {3, 5, 6};
  int (*volatile search)(const int *, int, int) = find;
  void (*volatile visit[])(const int *, int) = {bits, each};
  printf("=%d ", search(v, 5, 31));
  printf("=%d ", search(v, 5, 8));
  visit[0](v, 5);
  visit[1](w, 3);
}
#endif
