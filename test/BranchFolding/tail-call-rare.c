// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The conditional jump goes to the rare callee.
// RUN: %to_ir -O2 > %t.ll && %llc %t.ll -o - | FileCheck %s
// CHECK-COUNT-2: {{j[lg]e?}} rare
// RUN: %native_object %t.ll -o %t.o
// RUN: clang %t.o %S/Inputs/routes.c -o %t && %t | FileCheck %s --check-prefix=RAN
// RAN: rare 5, usual 6, usual 5, rare 6,

void usual(int), rare(int);
void route_a(int x) {
  if (__builtin_expect(x > 5, 1))
    usual(x);
  else
    rare(x);
}
void route_b(int x) {
  if (__builtin_expect(x > 5, 0))
    rare(x);
  else
    usual(x);
}
