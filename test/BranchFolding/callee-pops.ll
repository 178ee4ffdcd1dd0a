; SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
; The stores are scheduled differently, and the callee pops its arguments. The
; shared call keeps the directive that says so.
; RUN: %llc %s -o - | FileCheck %s
; CHECK: calll f
; CHECK-NEXT: .cfi_adjust_cfa_offset -16
; CHECK-NOT: calll f

target triple = "i686-linux-gnu"
declare x86_stdcallcc void @f(i32,i32,i32,i32)
declare void @k()
define void @t(i32 inreg %a, ptr inreg %p, i32 inreg %x) optsize uwtable {
  %q = getelementptr i32, ptr %p, i32 1
  call void @k()
  %c = icmp eq i32 %a, 0
  br i1 %c, label %l, label %m
m:
  %d = icmp eq i32 %a, 9
  br i1 %d, label %r, label %r2
r2:
  call x86_stdcallcc void @f(i32 15, i32 16, i32 17, i32 18)
  %u = xor i32 %x, 77
  store i32 1000, ptr %p
  store i32 %u, ptr %q
  br label %e
l:
  call x86_stdcallcc void @f(i32 1, i32 2, i32 3, i32 4)
  store i32 1000, ptr %p
  %v = xor i32 %x, 77
  store i32 %v, ptr %q
  br label %e
r:
  call x86_stdcallcc void @f(i32 5, i32 6, i32 7, i32 8)
  store i32 1000, ptr %p
  %w = xor i32 %x, 77
  store i32 %w, ptr %q
  br label %e
e:
  call void @k()
  ret void
}
