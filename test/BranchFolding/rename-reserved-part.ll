; SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
; 32-bit code has no sil, so a value written by sete is not renamed to esi.
; RUN: %llc %s -o - | FileCheck %s
; CHECK: sete %{{[abcd]l}}

target triple = "i686-linux-gnu"
@g = global i32 0
@h = global i32 0
declare i32 @f()
declare void @k()
define void @t(i32 %a, i32 %b) optsize nounwind {
  %x = call i32 @f()
  call void @k()
  %c = icmp eq i32 %a, 0
  br i1 %c, label %l, label %r
l:
  call void @k()
  store volatile i32 %x, ptr @g
  store volatile i32 1, ptr @h
  br label %e
r:
  %y = call i32 @f()
  %z = icmp eq i32 %y, 7
  %w = zext i1 %z to i32
  store volatile i32 %w, ptr @g
  store volatile i32 1, ptr @h
  br label %e
e:
  ret void
}
