; SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
; Only -g adds these markers, so they must not keep calls apart.
; RUN: %llc %s -stop-after=branch-folder -o - | FileCheck %s
; CHECK: body:
; CHECK: CALL64pcrel32 {{.*}}@_Znwm
; CHECK-NOT: heap-alloc-marker
; CHECK-NOT: @_Znwm

target triple = "x86_64-linux-gnu"
declare ptr @_Znwm(i64)
declare void @f()
declare void @g()
declare void @use(ptr)
define void @t(i1 %c) optsize {
  br i1 %c, label %l, label %r
l:
  call void @f()
  %a = call ptr @_Znwm(i64 16), !heapallocsite !1
  br label %e
r:
  call void @g()
  %b = call ptr @_Znwm(i64 16), !heapallocsite !2
  br label %e
e:
  %p = phi ptr [%a, %l], [%b, %r]
  call void @use(ptr %p)
  ret void
}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = !DIBasicType(name: "a", size: 128, encoding: DW_ATE_signed)
!2 = !DIBasicType(name: "b", size: 128, encoding: DW_ATE_signed)
