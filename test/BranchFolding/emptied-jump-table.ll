; SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
; The second test is decided, which would leave the switch unreachable. Its table's address is
; taken ahead of the loop, so the table must stay.
; RUN: %llc -mtriple=x86_64-linux-gnu -relocation-model=pic -filetype=obj %s -o /dev/null
; RUN: %llc -mtriple=riscv64 -filetype=obj %s -o /dev/null
; RUN: %llc -mtriple=x86_64-linux-gnu -relocation-model=pic %s -o - | FileCheck %s
; CHECK: leaq .LJTI0_0
; CHECK: .LJTI0_0:

define void @f(i64 %a, i64 %b, ptr %p) {
entry:
  br label %loop
loop:
  %k = load volatile i64, ptr %p
  %c = icmp eq i64 %a, %k
  br i1 %c, label %again, label %latch
again:
  store volatile i64 1, ptr %p
  br label %again2
again2:
  %d = icmp ne i64 %a, %k
  br i1 %d, label %sw, label %latch
sw:
  %j = load volatile i64, ptr %p
  switch i64 %j, label %u [i64 0, label %c0  i64 1, label %c1  i64 2, label %c2  i64 3, label %c3 i64 4, label %c4]
c0: store volatile i64 10, ptr %p
  br label %latch
c1: store volatile i32 11, ptr %p
  br label %latch
c2: store volatile i16 12, ptr %p
  br label %latch
c3: store volatile i8 13, ptr %p
  br label %latch
c4: store volatile i64 %b, ptr %p
  br label %latch
u: unreachable
latch:
  %e = load volatile i1, ptr %p
  br i1 %e, label %loop, label %out
out: ret void
}
