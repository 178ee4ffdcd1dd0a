; SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
; A release store keeps its ordering when it merges with a plain one.
; RUN: %llc -mtriple=x86_64 -stop-after=block-placement %s -o - | FileCheck %s
; RUN: %llc -mtriple=x86_64 -stop-after=block-placement %s -o - \
; RUN:   -refold-conservative | FileCheck %s
; RUN: %llc -mtriple=x86_64 -stop-after=block-placement %s -o - \
; RUN:   -refold-conservative -refold-disable=merge-tails | FileCheck %s
; CHECK: body:
; CHECK: store release
;

declare void @x(i32)
define void @f(i32 %c, ptr %flag, i32 %v, ptr %q) optsize nounwind {
  %z = icmp eq i32 %c, 0
  br i1 %z, label %o, label %n
o:
  tail call void @x(i32 1)
  ret void
n:
  %k = icmp eq i32 %c, 7
  br i1 %k, label %a, label %b
a:
  store volatile i32 1, ptr %q
  store volatile i32 %v, ptr %q
  store volatile i32 %v, ptr %q
  store volatile i32 %v, ptr %q
  store i32 %v, ptr %flag, align 4
  ret void
b:
  store volatile i32 2, ptr %q
  store volatile i32 %v, ptr %q
  store volatile i32 %v, ptr %q
  store volatile i32 %v, ptr %q
  store atomic i32 %v, ptr %flag release, align 4
  ret void
}
