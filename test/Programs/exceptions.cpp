// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// C++ exceptions, executed. Cleanups and handlers are alike enough to be
// folded, and each must still run once, in order, on its own values.
//
// DEFINE: %{arch} =
// DEFINE: %{run} =
// DEFINE: %{level} =
// DEFINE: %{check} = clang++ --target=%{arch}-linux-gnu %{level} -c \
// DEFINE:     -emit-llvm %s -o %t.bc \
// DEFINE:   && %llc -relocation-model=pic -filetype=obj %t.bc -o %t.o \
// DEFINE:   && %{arch}-linux-gnu-g++ %t.o -o %t \
// DEFINE:   && %{run} %t | FileCheck --match-full-lines %s
//
// REDEFINE: %{arch} = x86_64
// REDEFINE: %{level} = -O2
// RUN: %{check}
// REDEFINE: %{level} = -Oz
// RUN: %{check}
//
// REDEFINE: %{arch} = aarch64
// REDEFINE: %{run} = qemu-aarch64 -L /usr/aarch64-linux-gnu
// RUN: %{check}
// REDEFINE: %{level} = -O2
// RUN: %{check}
//
// REDEFINE: %{arch} = powerpc64le
// REDEFINE: %{run} = qemu-ppc64le -L /usr/powerpc64le-linux-gnu
// RUN: %{check}
// REDEFINE: %{level} = -Oz
// RUN: %{check}

extern "C" int printf(const char *, ...) noexcept;

struct Guard {
  int Number;
  ~Guard() { printf(" ~%d", Number); }
};
struct Error {
  int Code;
};
struct Timeout : Error {};

static volatile int FailingStep;

[[gnu::noinline]] void step(int Number) {
  if (Number != FailingStep)
    return;
  if (Number % 3 == 0)
    throw Timeout{{Number}};
  if (Number % 3 == 1)
    throw Error{Number};
  throw Number;
}

// Enough arguments that x86-64 has some pushed when the call throws.
[[gnu::noinline]] void wideStep(long A, long B, long C, long D, long E, long F,
                                long G, long H) {
  step(A + B + C + D + E + F + G + H);
}

[[gnu::noinline]] void cleanups(int Base) {
  Guard First{Base + 1};
  step(1);
  step(2);
  Guard Second{Base + 2};
  step(3);
  wideStep(0, 0, 0, 0, 0, 0, FailingStep & 4, 0);
  for (int Number = 5; Number != 7; ++Number) {
    Guard Turn{Base + Number};
    step(Number);
  }
}

[[gnu::noinline]] int handlers(int Base) {
  try {
    try {
      cleanups(Base);
      step(7);
    } catch (const Timeout &Caught) {
      Guard Handler{Caught.Code};
      if (Caught.Code > 3)
        throw;
      return Base + 100;
    }
  } catch (const Error &Caught) {
    return Base + 200 + Caught.Code;
  }
  return Base;
}

int main() {
  for (int Number = 1; Number != 9; ++Number) {
    FailingStep = Number;
    printf("%d:", Number);
    try {
      printf(" returned %d\n", handlers(10));
    } catch (int Code) {
      printf(" threw %d\n", Code);
    }
  }
}

// CHECK:      1: ~11 returned 211
// CHECK-NEXT: 2: ~11 threw 2
// CHECK-NEXT: 3: ~12 ~11 ~3 returned 110
// CHECK-NEXT: 4: ~12 ~11 returned 214
// CHECK-NEXT: 5: ~15 ~12 ~11 threw 5
// CHECK-NEXT: 6: ~15 ~16 ~12 ~11 ~6 returned 216
// CHECK-NEXT: 7: ~15 ~16 ~12 ~11 returned 217
// CHECK-NEXT: 8: ~15 ~16 ~12 ~11 returned 10
