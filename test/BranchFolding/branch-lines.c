// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A branch that stands for two, or for a branch and a call, has the line of neither.
// RUN: %to_ir -Oz -g | %llc -refold-stats -o - 2> %t | FileCheck %s
// RUN: grep conditional-tail-call %t
int left(int), right(int);
void bad(void), good(int);

// CHECK-LABEL: {{^}}shared:
// CHECK: testl %eax, %eax
// CHECK-NOT: .loc {{[0-9]+ [1-9]}}
// CHECK: {{js|jns}}
// CHECK-NOT: testl %eax, %eax
void shared(int c, int x) {
  if (c) {
    if (left(x) < 0)
      goto fail;
  } else {
    if (right(x + 1) < 0)
      goto fail;
  }
  good(x);
  return;
fail:
  bad();
  bad();
}

// CHECK-LABEL: {{^}}tail_call:
// CHECK: testl
// CHECK: .loc {{[0-9]+}} 0
// CHECK-NOT: .loc
// CHECK: {{je|jne}} bad
void tail_call(int c, int *p) {
  if (c) {
    bad();
    return;
  }
  *p = 1;
}
