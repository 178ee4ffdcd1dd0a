// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Some ARM registers, such as triples of D registers, are in no register class.
// DEFINE: %{compile} = -O2 -S -emit-llvm %s -o - | %llc -o - | FileCheck %s
// RUN: clang --target=thumbv7em-none-eabihf -mcpu=cortex-m7 %{compile}
// RUN: clang --target=arm-linux-gnueabihf %{compile}
// RUN: clang --target=armv8a-linux-gnueabihf -mthumb %{compile}
// CHECK-DAG: vcvt{{(eq|ne)?}}.s32.f64
// CHECK-DAG: vcvt{{(eq|ne)?}}.u32.f64
int convert(int exact, double a, double b, double *saved) {
  if (exact) {
    *saved = a;
    return (int)b;
  }
  return (unsigned)(a * b);
}
