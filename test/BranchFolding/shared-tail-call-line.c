// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A shared branch and a shared call become one, which does not take the line of the switch.
// RUN: %to_ir -O2 -g -mllvm -simplifycfg-sink-common=false -mllvm -simplifycfg-hoist-common=false \
// RUN:   | %llc -o - | FileCheck %s
// CHECK: ucomisd
// CHECK-NOT: .loc {{[0-9]+ [1-9]}}
// CHECK: ja bad
// CHECK-NOT: ucomisd
void bad(void);

void shared(int c, double x, double y, volatile int *p) {
  switch (c) {
  case 1:
    if (x > y)
      bad();
    break;
  case 2: {
    *p = 1;
    if (x > y)
      bad();
    break;
  }
  }
}
