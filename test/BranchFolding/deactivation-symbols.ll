; SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
; The linker must be able to turn off one call and not the other.
; REQUIRES: llvm-22
; DEFINE: %{compile} = %llc -mtriple=aarch64-linux-gnu -global-isel -o -
; RUN: %{compile} %s | FileCheck %s
; RUN: %{compile} %s -refold-conservative | FileCheck %s
; RUN: sed 's/@second) ]/@first) ]/' %s | %{compile} | FileCheck %s --check-prefix=SAME

@first = external global i8
@second = external global i8
declare void @callee()

; CHECK-LABEL: {{^}}deactivation:
; CHECK-COUNT-2: bl callee
; SAME-LABEL: {{^}}deactivation:
; SAME: bl callee
; SAME-NOT: bl callee
define void @deactivation(i1 %c, ptr %p) nounwind optsize {
  br i1 %c, label %a, label %b
a:
  store volatile i32 1, ptr %p
  notail call void @callee() [ "deactivation-symbol"(ptr @first) ]
  store volatile i8 0, ptr %p
  store volatile i16 0, ptr %p
  unreachable
b:
  store volatile i64 2, ptr %p
  notail call void @callee() [ "deactivation-symbol"(ptr @second) ]
  store volatile i8 0, ptr %p
  store volatile i16 0, ptr %p
  unreachable
}
