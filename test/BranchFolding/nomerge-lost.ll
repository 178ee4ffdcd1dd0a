; SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
; GlobalISel never sets the flag. It is restored for traps and indirect calls too, and not for
; calls to a function that is never called with it.
; RUN: %llc -mtriple=aarch64 -global-isel %s -o - | FileCheck %s

declare void @plain() noreturn
declare void @llvm.ubsantrap(i8)

; CHECK-LABEL: {{^}}sites:
; CHECK-DAG: brk
; CHECK-DAG: brk
; CHECK-DAG: blr
; CHECK-DAG: blr
; CHECK-LABEL: {{^}}others:
; CHECK: bl plain
; CHECK-NOT: bl plain
define void @sites(i32 %a, ptr %f) nounwind optsize {
  switch i32 %a, label %out [i32 1, label %p i32 50, label %q i32 700, label %r i32 900, label %s]
p:
  call void @llvm.ubsantrap(i8 1) nomerge
  unreachable
q:
  call void @llvm.ubsantrap(i8 1) nomerge
  unreachable
r:
  call void %f() nomerge
  unreachable
s:
  call void %f() nomerge
  unreachable
out:
  ret void
}

define void @others(i32 %a, ptr %f) nounwind optsize {
  switch i32 %a, label %out [i32 1, label %p i32 50, label %q]
p:
  call void @plain()
  unreachable
q:
  call void @plain()
  unreachable
out:
  call void %f() nomerge
  ret void
}
