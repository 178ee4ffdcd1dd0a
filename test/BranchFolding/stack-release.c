// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Both arms begin by releasing the stack, which must stay with its directive.
// RUN: %to_ir -O2 | %llc | FileCheck %s
// RUN: %to_ir -O2 | %llc -refold-conservative | FileCheck %s
// CHECK-LABEL: dispatch:
// CHECK: addq $8, %rsp
// CHECK-NEXT: .cfi_def_cfa_offset 24
// CHECK: addq $8, %rsp
// CHECK-NEXT: .cfi_def_cfa_offset 24

int refresh(void);
void on_low(int, int), on_high(int, int);
void dispatch(int a, int b) {
  if (refresh() < 100)
    on_low(a, b);
  else
    on_high(a, b);
}
void pick(long key, int mode) {
  extern void lock_it(void), shared(long), exclusive(long);
  lock_it();
  if (mode > 2)
    shared(key);
  else
    exclusive(key);
}
