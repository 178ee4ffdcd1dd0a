// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// RUN: clang --target=x86_64-linux-gnu -O2 -fpass-plugin=%plugin -c %s -o %t \
// RUN:   -Rpass-missed=refold -fsave-optimization-record \
// RUN:   -foptimization-record-file=%t.yaml 2>&1 | FileCheck %s
// RUN: FileCheck %s --check-prefix=YAML < %t.yaml
// CHECK: remarks-missed.c:{{.*}} remark: merge-tails: {{.*}}stack depth
// YAML: !Missed{{[[:space:]]+}}Pass: refold{{[[:space:]]+}}Name: merge-tails

_Noreturn void fatal(const char *, ...);

// The two calls push different numbers of arguments.
void validate(long A, long B) {
  if (A < 0)
    fatal("%ld", 1L, 2L, 3L, 4L, 5L, 6L);
  if (B < 0)
    fatal("%ld", 1L, 2L, 3L, 4L, 5L, 6L, 7L, 8L, 9L);
}
