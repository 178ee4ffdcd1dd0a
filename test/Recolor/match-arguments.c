// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// DEFINE: %{ir} = clang -S -emit-llvm %s -o -
// DEFINE: %{unmatched} = %llc -refold-stats -o /dev/null 2>&1 \
// DEFINE:   | FileCheck %s --check-prefix=RAN --implicit-check-not=match-arguments
// RUN: %{ir} -Oz --target=aarch64 | %llc -enable-machine-outliner=never | FileCheck %s
//
// The outliner does not run on these.
// RUN: %{ir} -Os --target=aarch64 | %{unmatched}
// RUN: %{ir} -Oz --target=x86_64 | %{unmatched}
// RAN: refold:
int use(int, int);
void put(int);

// Each function keeps its first argument in w19, however it uses it.
// CHECK-LABEL: mostly_last:
// CHECK-DAG: mov w19, w0
// CHECK-DAG: mov w21, w2
int mostly_last(int a, int b, int c) {
  put(1);
  use(c, c);
  put(c);
  return use(a, b) + c;
}

// CHECK-LABEL: mostly_first:
// CHECK-DAG: mov w19, w0
// CHECK-DAG: mov w21, w2
int mostly_first(int a, int b, int c) {
  put(2);
  use(a, a);
  put(a);
  return use(b, c) + a > 0 ? use(b, c) : 0;
}
