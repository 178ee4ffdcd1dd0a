// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// RUN: clang --target=powerpc64le-linux-gnu -mcpu=pwr9 -O2 -fno-pie -c \
// RUN:   -emit-llvm %s -o %t.bc
// RUN: %llc %t.bc -o - | tee %t.s | FileCheck %s
// RUN: clang --target=powerpc64le-linux-gnu -fuse-ld=lld -static %t.s -o %t
// RUN: qemu-ppc64le -cpu power9 %t
// RUN: %llc %t.bc -refold-disable=ppc-cr-rotate -o - \
// RUN:   | FileCheck %s --check-prefix=OFF
// OFF:      mfocrf
// OFF-NEXT: srwi

#define OPAQUE __attribute__((noinline))

// CHECK-LABEL: try_store:
// CHECK:      mfocrf 3, 128
// CHECK-NEXT: rlwinm 3, 3, 3, 31, 31
// CHECK-NEXT: blr
OPAQUE int try_store(volatile long *P, long V) {
  return __builtin_ppc_stdcx(P, V);
}

// The test sets lt always, gt for an infinity, and eq for a negative number.
// CHECK-LABEL: root_flag:
// CHECK:      mfocrf 3, 128
// CHECK-NEXT: rlwinm 3, 3, 3, 31, 31
// CHECK-NEXT: blr
OPAQUE int root_flag(__vector double X) {
  return (__builtin_vsx_xvtsqrtdp(X) >> 1) & 1;
}
OPAQUE long root_flags(__vector double X) {
  return __builtin_vsx_xvtsqrtdp(X) & 6;
}

// Stock emits dmmr here.
// CHECK-LABEL: through_field:
// CHECK: mtocrf
OPAQUE int through_field(int Bits) {
  int Out;
  __asm__("mcrf 7, %1\n mfocrf %0, 1" : "=r"(Out) : "y"(Bits) : "cr7");
  return (Out & 15) + Bits;
}

int main(void) {
  const __vector double Plain = {4, 4}, Negative = {-4, -4},
                        Infinite = {__builtin_inf(), __builtin_inf()};
  int Right = !root_flag(Plain) && root_flag(Negative) &&
              root_flags(Plain) == 0 && root_flags(Negative) == 2 &&
              root_flags(Infinite) == 6;
  for (int Bits = 0; Bits < 64; Bits++)
    Right &= through_field(Bits) == (Bits & 15) + Bits;
  return !Right;
}
