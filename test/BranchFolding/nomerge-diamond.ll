; SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
; The if-converter predicates both arms, and would keep one copy of the call that they share.
; DEFINE: %{compile} = %llc -mtriple=thumbv7em-none-eabi -mcpu=cortex-m4 %s -o -
; RUN: %{compile} | FileCheck %s
; RUN: %{compile} -refold-disable=guard-stock-folder | FileCheck %s --check-prefix=SHARED
declare void @report()
declare void @note()
declare i1 @test()

; CHECK-LABEL: apart:
; CHECK-COUNT-2: bl report
; SHARED-LABEL: apart:
; SHARED: bl report
; SHARED-NOT: bl report
; SHARED: .Lfunc_end0:
define void @apart(i1 %c, ptr %p, ptr %q, i32 %x) optsize {
entry:
  br i1 %c, label %left, label %right
left:
  store volatile i32 %x, ptr %p
  call void @report() nomerge
  br label %join
right:
  store volatile i32 %x, ptr %q
  call void @report() nomerge
  br label %join
join:
  store volatile i32 1, ptr %p
  store volatile i32 2, ptr %q
  call void @note()
  ret void
}

; CHECK-LABEL: no_twin:
; CHECK-NOT: .Lnomerge
; CHECK: .Lfunc_end1:
define void @no_twin() {
entry:
  %c = call i1 @test()
  br i1 %c, label %left, label %join
left:
  call void @report() nomerge
  br label %join
join:
  ret void
}
