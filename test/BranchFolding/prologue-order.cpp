// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Saving a jump takes the shrink-wrapped prologue down the function. The calls
// must stay below it, or the unwinder finds no frame for them.
// DEFINE: %{arch} =
// DEFINE: %{run} = clang --target=%{arch}-linux-gnu -O2 -S -emit-llvm %s -o - \
// DEFINE:   | %llc -relocation-model=pic -o %t.s && FileCheck %s < %t.s \
// DEFINE:   && clang++ --target=%{arch}-linux-gnu -static -DMAIN %s %t.s -o %t
// REDEFINE: %{arch} = aarch64
// RUN: %{run} && qemu-aarch64 %t
// REDEFINE: %{arch} = powerpc64le
// RUN: %{run} && qemu-ppc64le %t

// CHECK-NOT: {{[[:space:]]bl[[:space:]]}}
// CHECK: .cfi_def_cfa_offset

void note(int Value);
void raise(int Value);
int wrapped(int A, int B, int C, int D);
extern int State[8];

#ifdef MAIN
int State[8] = {0, 0, 0, 1};
void note(int) {}
void raise(int Value) { throw Value; }
int main() {
  try {
    wrapped(0, 0, 0, 0);
  } catch (int Value) {
    return Value - 1;
  }
  return 1;
}
#else
#define ODDS(Test, Share) __builtin_expect_with_probability(!!(Test), 1, Share)
int wrapped(int A, int B, int C, int D) {
  if (ODDS(A, .1)) {
    State[0] = B;
    State[1] = C;
    if (ODDS(D > 7, .3))
      return 3;
    State[6] = 1;
  } else {
    State[2] = D;
    if (ODDS(C > 5, .49)) {
      State[7] = A;
      return 9;
    }
  }
  note(D);
  if (ODDS(State[3], .4)) {
    raise(1);
    raise(5);
  } else {
    note(7);
  }
  note(2);
  State[5] = 1;
  return State[4];
}
#endif
