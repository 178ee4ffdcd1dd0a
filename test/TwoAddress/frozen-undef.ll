; A frozen value is arbitrary but is one value, so its square is 0 or 1 modulo 4.
; Stock multiplies two different registers.
; RUN: %llc -mtriple=x86_64-linux-gnu -O2 %s -o - | FileCheck %s
; RUN: %llc -mtriple=x86_64-linux-gnu -O2 -filetype=obj %s -o %t.o
; RUN: clang -O0 %S/Inputs/frozen-square.c %t.o -o %t && %t | FileCheck %s --check-prefix=RUNS

; CHECK: imulq [[ANY:%r[a-z0-9]+]], [[ANY]]
; RUNS: {{^}}0 bad
define i64 @frozen_square(i64 %a, i64 %b, i64 %c, i64 %d) {
  %any = freeze i64 poison
  %sq = mul i64 %any, %any
  %r = call i64 asm sideeffect "movq $1, $0", "={ax},{si}"(i64 %sq)
  ret i64 %r
}
