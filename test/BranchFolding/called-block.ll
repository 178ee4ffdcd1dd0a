; SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
; PowerPC's setjmp calls a block, which must keep its label. Stock deletes it.
; RUN: %llc -mtriple=powerpc64le-linux-gnu -filetype=obj %s -o %t.o
; RUN: llvm-objdump -d %t.o | FileCheck %s
; CHECK-COUNT-2: bcl 20, 31

declare i32 @llvm.eh.sjlj.setjmp(ptr)
declare void @g(i32)
define i32 @f(i1 %c, ptr %b, ptr %p) optsize {
  br i1 %c, label %x, label %y
x:
  store volatile i8 1, ptr %p
  %r = call i32 @llvm.eh.sjlj.setjmp(ptr %b)
  br label %j
y:
  store volatile i16 1, ptr %p
  %s = call i32 @llvm.eh.sjlj.setjmp(ptr %b)
  br label %j
j:
  %v = phi i32 [%r, %x], [%s, %y]
  call void @g(i32 %v)
  call void @g(i32 2)
  call void @g(i32 3)
  ret i32 0
}
