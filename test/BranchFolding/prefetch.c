// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// PowerPC's prefetch may store, though its memory operand is a load. It stays below the load.
// RUN: clang --target=powerpc64-linux-gnu -O2 -mllvm -simplifycfg-hoist-common=false \
// RUN:   -mllvm -simplifycfg-sink-common=false -S -emit-llvm %s -o - | %llc -o - | FileCheck %s
// CHECK: lwz
// CHECK: dcbt
void after_load(int c, int *p, int *q, void *next) {
  if (c) {
    int value = *p;
    __builtin_prefetch(next);
    *q = value;
  } else {
    __builtin_prefetch(next);
  }
}
