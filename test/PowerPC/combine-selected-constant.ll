; SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
; The factor is loaded from a table of two constants. Stock takes it for one, and pools garbage.
; RUN: %llc -O3 -mtriple=ppc64le -mcpu=pwr9 -ppc-fma-rp-factor=0 %s -o - | FileCheck %s

; CHECK-NOT:  .LCPI0_1
; CHECK:      xssubdp
; CHECK-NOT:  .LCPI0_1
define double @f(double %b, double %x, double %y, i64 %i) {
  %c = icmp eq i64 %i, 0
  %k = select i1 %c, double 1.1, double 2.3
  %s = fsub reassoc nsz double %x, %y
  %r = call reassoc nsz double @llvm.fma.f64(double %s, double %k, double %b)
  ret double %r
}
