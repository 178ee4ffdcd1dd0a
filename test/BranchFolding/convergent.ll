; SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
; RUN: %llc -mtriple=nvptx64 %s -o - | FileCheck %s
; RUN: %llc -mtriple=nvptx64 -enable-tail-merge=1 %s -o - | FileCheck %s
; CHECK-COUNT-2: bar.sync

define void @f(i32 %a, ptr %p) {
  %c = icmp eq i32 %a, 1
  br i1 %c, label %x, label %y
x:
  store volatile i32 1, ptr %p
  call void @llvm.nvvm.barrier0()
  br label %r
y:
  store volatile i16 2, ptr %p
  call void @llvm.nvvm.barrier0()
  br label %r
r:
  ret void
}
declare void @llvm.nvvm.barrier0()
