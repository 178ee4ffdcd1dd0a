; M68k reverses branches without saying which conditions are opposites. That is no miscompile.
;
; RUN: %llc -mtriple=m68k -refold-verify-summary %s -o /dev/null 2>&1 | FileCheck %s
; REQUIRES: llvm-22
; CHECK: undecided {{.*}} 'larger': the target does not say which tests are opposites
; CHECK: undecided, 0 failed

declare i32 @g(i32)

define i32 @larger(i32 %a, i32 %b) {
  %above = icmp sgt i32 %a, %b
  br i1 %above, label %second, label %first
first:
  %x = call i32 @g(i32 %a)
  br label %second
second:
  %y = phi i32 [ %x, %first ], [ 0, %0 ]
  ret i32 %y
}
