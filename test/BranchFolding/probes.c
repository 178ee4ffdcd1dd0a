// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A helper is inlined twice. Each probe must still name its own call site.
// RUN: %to_ir -O2 -g -fpseudo-probe-for-profiling -mllvm -sink-common-insts=false > %t.ll
// RUN: %llc %t.ll -o - | FileCheck %s
// RUN: %llc %t.ll -refold-conservative -o - | FileCheck %s
// CHECK-DAG: .pseudoprobe [[HELPER:[0-9]+]] 1 0 0 @ [[BOTH:[0-9]+]]:4
// CHECK-DAG: .pseudoprobe [[HELPER]] 1 0 0 @ [[BOTH]]:7
// CHECK-DAG: .pseudoprobe [[HELPER]] 4 2 0 @ [[BOTH]]:4
// CHECK-DAG: .pseudoprobe [[HELPER]] 4 2 0 @ [[BOTH]]:7

void sink(int), left(void), right(void), after(void);
static inline __attribute__((always_inline)) void helper(void) {
  sink(1);
  sink(2);
  sink(3);
}
void both(int c) {
  if (c) {
    left();
    helper();
  } else {
    right();
    helper();
  }
  after();
}
