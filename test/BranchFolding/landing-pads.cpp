// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// RUN: %to_ir -O2 > %t.ll
// RUN: %llc %t.ll -refold-stats -o %t.s 2>&1 | FileCheck %s --check-prefix=FIRED
// RUN: FileCheck %s < %t.s
// RUN: %native_object %t.ll -o %t.o && clang++ %t.o -o %t
// RUN: %t | FileCheck %s --check-prefix=RAN
// FIRED: refold: share-pads
#include <cstdio>

static int Budget;
struct Guard {
  int Id;
  __attribute__((noinline)) ~Guard() { std::printf("~%d ", Id); }
};
__attribute__((noinline)) static int step(int X) {
  if (Budget-- != 0)
    return X + 3;
  if (X & 1)
    throw 1;
  throw 'c';
}

// CHECK-LABEL: {{^}}shared:
// CHECK: jumps to [[PAD:.Ltmp[0-9]+]]
// CHECK-NOT: jumps to
// CHECK-LABEL: {{^}}otherTypes:
extern "C" __attribute__((noinline)) int shared(int A) {
  Guard G{1};
  int X = step(A);
  if (X > 3) {
    int Y = step(X);
    return Y & 1 ? step(Y + 2) : Y;
  }
  return step(-X) + 1;
}

// The two pads hold the same code, but catch different types.
extern "C" __attribute__((noinline)) int otherTypes(int A) {
  try {
    step(A);
  } catch (int) {
    return -1;
  }
  try {
    step(A);
  } catch (char) {
    return -1;
  }
  return 0;
}

extern "C" __attribute__((noinline)) int otherCleanups(int A) {
  Guard Outer{2};
  step(A);
  Guard Inner{3};
  return step(A);
}

// RAN: ~1 int; ~1 char; ~1 int; ~1 12;
// RAN-NEXT: -1; int; 0; 0;
// RAN-NEXT: char; -1; 0; 0;
// RAN-NEXT: ~2 int; ~3 ~2 int; ~3 ~2 4; ~3 ~2 4;
static void throwAtEachStep(int (*Function)(int), int Argument) {
  for (int Steps = 0; Steps < 4; Steps++) {
    Budget = Steps;
    try {
      std::printf("%d; ", Function(Argument));
    } catch (int) {
      std::printf("int; ");
    } catch (char) {
      std::printf("char; ");
    }
  }
  std::puts("");
}

int main() {
  throwAtEachStep(shared, 1);
  throwAtEachStep(otherTypes, 1);
  throwAtEachStep(otherTypes, 2);
  throwAtEachStep(otherCleanups, 1);
}
