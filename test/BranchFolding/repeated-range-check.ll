; SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
; RUN: %llc -mtriple=x86_64 %s -o - | FileCheck %s
; CHECK: {{ja|jbe}} .LBB
; CHECK-NOT: {{ja|jbe}} .LBB

declare void @op(i32)
define void @guarded_table(i32 %code) {
entry:
  %rel = add i32 %code, -20
  %in = icmp ult i32 %rel, 6
  br i1 %in, label %pick, label %out
pick:
  switch i32 %code, label %out [ i32 20, label %a
    i32 21, label %b
    i32 23, label %c
    i32 25, label %d ]
a:
  tail call void @op(i32 3)
  ret void
b:
  tail call void @op(i32 14)
  ret void
c:
  tail call void @op(i32 15)
  ret void
d:
  tail call void @op(i32 92)
  ret void
out:
  ret void
}
