; SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
; A tail call restores lr, and the other exit pops it into pc. That exit does not read lr.
; RUN: %llc -mtriple=thumbv7em-none-eabihf -mcpu=cortex-m4 -refold-verify-summary %s -o /dev/null \
; RUN:   2>&1 | FileCheck %s
; CHECK: {{[1-9]}} proved, 0 undecided, 0 failed
declare i64 @observe(i64)
declare i64 @observe_other(i64)
declare i64 @observe_many(i64, i64, i64, i64, i64, i64, i64, i64, i64, i64)
declare void @maybe_throw(i64)
declare void @caught(ptr)
declare void @leave(i64) noreturn
declare i32 @__gxx_personality_v0(...)
define i64 @two_exits(ptr %m, i64 %p, i64 %q) optsize nounwind {
b0:
  %first = load i64, ptr %m
  %v10 = and i64 %q, 7
  %v11 = icmp ne i64 %v10, 4
  br i1 %v11, label %b1, label %b2, !prof !{!"branch_weights", i32 1, i32 2000}
b1:
  %v13 = icmp slt i64 %first, %p
  %v12 = select i1 %v13, i64 %first, i64 2
  %v15 = or i64 %v12, 1
  %v14 = urem i64 %p, %v15
  %v16 = call i64 @observe_many(i64 2, i64 %v14, i64 2, i64 %v14, i64 2, i64 %v14, i64 2, i64 %v14, i64 %v14, i64 7)
  %v17 = call i64 @observe(i64 %v16)
  %v18 = trunc i64 %v17 to i1
  br i1 %v18, label %b3, label %b4
b2:
  ret i64 %q
b3:
  %v20 = getelementptr i8, ptr %m, i64 0
  %v21 = load atomic i32, ptr %v20 acquire, align 8
  %v19 = zext i32 %v21 to i64
  ret i64 %v16
b4:
  %v22 = call i64 @observe_other(i64 1)
  br label %b5
b5:
  %v24 = icmp ne i64 %v16, %p
  %v23 = select i1 %v24, i64 %v16, i64 2
  %v25 = and i64 %first, 7
  %v26 = icmp slt i64 %v25, 3
  br i1 %v26, label %b6, label %b7
b6:
  %v27 = ashr i64 %v16, 5
  %v28 = call i64 @observe_many(i64 1, i64 %v23, i64 1, i64 %v23, i64 1, i64 %v23, i64 1, i64 %v23, i64 %v27, i64 7)
  br label %b8
b7:
  ret i64 %v16
b8:
  %v29 = getelementptr i8, ptr %m, i64 0
  %v30 = trunc i64 %first to i32
  store atomic i32 %v30, ptr %v29 release, align 8
  %v32 = sitofp i64 %first to double
  %v33 = fmul  double %v32, 0.25
  %v31 = fptosi double %v33 to i64
  %v34 = and i64 %v27, 7
  %v35 = icmp sge i64 %v34, 5
  br i1 %v35, label %b9, label %b10
b9:
  %v37 = icmp ugt i64 %v27, %v27
  %v36 = select i1 %v37, i64 %v27, i64 4
  ret i64 %v27
b10:
  %v38 = tail call i64 @observe(i64 %v31)
  ret i64 %v38
}
