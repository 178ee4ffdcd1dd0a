; SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
; Instruction selection makes these calls, so no attribute of the IR marks them.
; RUN: %llc -mtriple=x86_64-linux-gnu %s -o - | grep 'call.*fmod' | count 1
; RUN: %llc -mtriple=x86_64-linux-gnu -refold-keep-call-sites %s -o - | grep 'call.*fmod' | count 2
define double @f(i1 %c, double %x, double %y) optsize nounwind {
  br i1 %c, label %a, label %b
a:
  %sum = fadd double %x, %y
  %r = frem double %sum, %y
  %r2 = fmul double %r, %r
  ret double %r2
b:
  %difference = fsub double %x, %y
  %s = frem double %difference, %y
  %s2 = fmul double %s, %s
  ret double %s2
}
