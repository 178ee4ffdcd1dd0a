; SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
; A value may be renamed from d16, which has no halves, to d0, which has two.
; RUN: %llc -mcpu=cortex-a9 -refold-stats -refold-verify-summary %s -o /dev/null 2>&1 | FileCheck %s
; CHECK-DAG: refold: rename-to-match
; CHECK-DAG: 0 undecided, 0 failed

target triple = "armv7-unknown-linux-gnueabihf"
declare void @tick()
define double @error(double %got, double %want, i32 %mode) nounwind {
  switch i32 %mode, label %none [ i32 1, label %relative
                                  i32 7, label %absolute ]
relative:
  %off = fsub double %want, %got
  %share = fdiv double %off, %want
  %a = call double @llvm.fabs.f64(double %share)
  ret double %a
absolute:
  %b = call double @llvm.fabs.f64(double %got)
  ret double %b
none:
  call void @tick()
  ret double 0.0
}
declare double @llvm.fabs.f64(double)
