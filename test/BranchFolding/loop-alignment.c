// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// An alignment that the source asks for is kept, also where size comes first.
// RUN: %to_ir -std=c23 -Os --target=thumbv7em-none-eabi -mcpu=cortex-m4 | %llc | FileCheck %s
// CHECK: .p2align 6
extern volatile int v[4];
void g(int);
void poll(int n) {
  [[clang::code_align(64)]] while (v[0]) {
    if (v[1])
      g(2);
    v[3] = n;
  }
}
