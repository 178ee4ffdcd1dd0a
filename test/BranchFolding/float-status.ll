; SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
; RISC-V's arithmetic sets the exception flags without saying so. A read of them stays below it.
; RUN: %llc -mtriple=riscv64 -mattr=+d -target-abi=lp64d %s -o - | FileCheck %s
; CHECK-NOT: frcsr
; CHECK: {{fdiv|fmul}}
; CHECK: frcsr
; REQUIRES: llvm-21 || llvm-22

define i64 @f(i1 %c, double %x, double %y, ptr %p) strictfp optsize {
  br i1 %c, label %a, label %b
a:
  %d = call double @llvm.experimental.constrained.fdiv.f64(double %x, double %y, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  %e = call i64 @llvm.get.fpenv.i64() strictfp
  store volatile double %d, ptr %p
  ret i64 %e
b:
  %m = call double @llvm.experimental.constrained.fmul.f64(double %x, double %y, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  %g = call i64 @llvm.get.fpenv.i64() strictfp
  %q = getelementptr double, ptr %p, i64 1
  store volatile double %m, ptr %q
  ret i64 %g
}
