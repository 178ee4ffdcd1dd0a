; SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
; A dead constant between a push and its unwind directive goes, so that the two come together.
; RUN: %llc -mtriple=i686-linux-gnu -mcpu=pentium4 -relocation-model=pic -refold-verify-summary \
; RUN:   %s -o /dev/null 2>&1 | FileCheck %s
; CHECK: {{[1-9]}} proved, 0 undecided, 0 failed
declare i64 @observe(i64)
declare i64 @observe_other(i64)
declare i64 @observe_many(i64, i64, i64, i64, i64, i64, i64, i64, i64, i64)
declare void @maybe_throw(i64)
declare void @caught(ptr)
declare void @leave(i64) noreturn
declare i32 @__gxx_personality_v0(...)
define i64 @late_directive(ptr %m, i64 %p, i64 %q) optsize uwtable personality ptr @__gxx_personality_v0 {
b0:
  %first = load i64, ptr %m
  invoke void @maybe_throw(i64 %q) to label %b1 unwind label %b2
b1:
  %v10 = call i64 asm sideeffect "", "=&r,0,r"(i64 %q, i64 %first)
  %v11 = getelementptr i8, ptr %m, i64 24
  store  i64 %q, ptr %v11
  %v12 = call i64 @observe_many(i64 4, i64 %first, i64 4, i64 %first, i64 4, i64 %first, i64 4, i64 %first, i64 %first, i64 %first)
  %v13 = and i64 %v10, 7
  %v14 = icmp eq i64 %v13, 4
  br i1 %v14, label %b3, label %b4
b2:
  %v15 = landingpad {ptr, i32} catch ptr null
  %v16 = extractvalue {ptr, i32} %v15, 0
  call void @caught(ptr %v16)
  br label %b5
b3:
  %v17 = load <2 x i64>, ptr %m, align 8
  %v18 = insertelement <2 x i64> %v17, i64 %v12, i32 1
  %v19 = add <2 x i64> %v17, %v18
  store <2 x i64> %v19, ptr %m, align 8
  %v20 = call i64 @observe(i64 %v12)
  %v21 = call i64 @observe(i64 2)
  %v22 = and i64 %v12, 24
  %v23 = getelementptr i8, ptr %m, i64 %v22
  store i64 %v20, ptr %v23
  %v24 = ashr i64 %v12, 3
  br label %b5
b4:
  %v25 = load <2 x i64>, ptr %m, align 8
  %v26 = insertelement <2 x i64> %v25, i64 %v12, i32 1
  %v27 = add <2 x i64> %v25, %v26
  store <2 x i64> %v27, ptr %m, align 8
  %v28 = call i64 @observe(i64 %v12)
  %v29 = call i64 @observe(i64 2)
  %v30 = and i64 %v12, 24
  %v31 = getelementptr i8, ptr %m, i64 %v30
  store i64 %v28, ptr %v31
  %v32 = ashr i64 %v12, 3
  br label %b5
b5:
  %v33 = phi i64 [%p, %b2], [%v24, %b3], [%v32, %b4]
  %v34 = phi i64 [%q, %b2], [%v20, %b3], [%v28, %b4]
  %v35 = phi i64 [%first, %b2], [%v12, %b3], [%v12, %b4]
  %v36 = getelementptr i8, ptr %m, i64 0
  store volatile i64 %v33, ptr %v36
  %v37 = tail call i64 @observe(i64 %v33)
  ret i64 %v37
}
