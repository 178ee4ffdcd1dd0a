; SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
; Instructions that differ only in what is attached to them stay apart, in stock's folder too.
; REQUIRES: llvm-22
; DEFINE: %{compile} = %llc -mtriple=aarch64-linux-gnu -call-graph-section -o -
; RUN: %{compile} %s | FileCheck %s
; RUN: %{compile} %s -refold-conservative | FileCheck %s
; RUN: sed 's/mmra !1/mmra !0/; s/type !3/type !2/' %s \
; RUN:   | %{compile} | FileCheck %s --check-prefix=SAME

; CHECK-LABEL: {{^}}relaxation:
; CHECK-COUNT-2: dmb
; SAME-LABEL: {{^}}relaxation:
; SAME: dmb
; SAME-NOT: dmb
define void @relaxation(i1 %c, ptr %p) nounwind optsize {
  br i1 %c, label %a, label %b
a:
  store volatile i32 1, ptr %p
  fence release, !mmra !0
  store volatile i8 0, ptr %p
  store volatile i16 0, ptr %p
  unreachable
b:
  store volatile i64 2, ptr %p
  fence release, !mmra !1
  store volatile i8 0, ptr %p
  store volatile i16 0, ptr %p
  unreachable
}

; CHECK-LABEL: {{^}}callee_type:
; CHECK-COUNT-2: blr
; SAME-LABEL: {{^}}callee_type:
; SAME: blr
; SAME-NOT: blr
define void @callee_type(i1 %c, ptr %p) nounwind optsize {
  br i1 %c, label %a, label %b
a:
  store volatile i32 1, ptr %p
  call void %p(), !callee_type !2
  store volatile i8 0, ptr %p
  store volatile i16 0, ptr %p
  unreachable
b:
  store volatile i64 2, ptr %p
  call void %p(), !callee_type !3
  store volatile i8 0, ptr %p
  store volatile i16 0, ptr %p
  unreachable
}

!0 = !{!"as", !"local"}
!1 = !{!"as", !"global"}
!2 = !{!4}
!3 = !{!5}
!4 = !{i64 0, !"_ZTSFvvE.generalized"}
!5 = !{i64 0, !"_ZTSFivE.generalized"}
