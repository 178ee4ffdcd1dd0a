; SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
; A release store keeps its ordering when it merges with a plain one.
; RUN: %llc -mtriple=x86_64 -stop-after=block-placement %s -o - | FileCheck %s
; RUN: %llc -mtriple=x86_64 -stop-after=block-placement %s -o - \
; RUN:   -refold-conservative | FileCheck %s
; RUN: %llc -mtriple=x86_64 -stop-after=block-placement %s -o - \
; RUN:   -refold-conservative -refold-disable=merge-tails | FileCheck %s
; CHECK: body:
; CHECK: store release
; CHECK: body:
; CHECK: store release

define void @plain_first(i1 %c, ptr %flag, i32 %v) {
  br i1 %c, label %a, label %b
a:
  store i32 %v, ptr %flag, align 4
  ret void
b:
  store atomic i32 %v, ptr %flag release, align 4
  ret void
}
define void @atomic_first(i1 %c, ptr %flag, i32 %v) {
  br i1 %c, label %a, label %b
a:
  store atomic i32 %v, ptr %flag release, align 4
  ret void
b:
  store i32 %v, ptr %flag, align 4
  ret void
}
