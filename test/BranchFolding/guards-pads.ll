; SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
; Pads with the same code and the same successors are not shared if they choose differently.
; RUN: %llc -mtriple=x86_64-linux-gnu -refold-disable=merge-tails %s -o - | FileCheck %s

declare i32 @__gxx_personality_v0(...)
declare void @step(i32)
declare void @first()
declare void @second()

; CHECK-LABEL: {{^}}opposite_targets:
; CHECK: jumps to [[FIRST:.Ltmp[0-9]+]]
; CHECK-NOT: jumps to [[FIRST]]
; CHECK: jumps to .Ltmp
define void @opposite_targets(i1 %c) personality ptr @__gxx_personality_v0 {
  invoke void @step(i32 1) to label %next unwind label %p
next:
  invoke void @step(i32 2) to label %done unwind label %q
done:
  ret void
p:
  %ep = landingpad { ptr, i32 } cleanup
  br i1 %c, label %left, label %right
q:
  %eq = landingpad { ptr, i32 } cleanup
  br i1 %c, label %right, label %left
left:
  call void @first()
  unreachable
right:
  call void @second()
  unreachable
}

; CHECK-LABEL: {{^}}other_address:
; CHECK: jumps to [[FIRST:.Ltmp[0-9]+]]
; CHECK-NOT: jumps to [[FIRST]]
; CHECK: jumps to .Ltmp
define void @other_address(ptr %a, ptr %b) personality ptr @__gxx_personality_v0 {
  invoke void @step(i32 1) to label %next unwind label %p
next:
  invoke void @step(i32 2) to label %done unwind label %q
done:
  ret void
p:
  %ep = landingpad { ptr, i32 } cleanup
  indirectbr ptr %a, [label %left, label %right]
q:
  %eq = landingpad { ptr, i32 } cleanup
  indirectbr ptr %b, [label %left, label %right]
left:
  call void @first()
  unreachable
right:
  call void @second()
  unreachable
}
