; SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
; No value leaves its SPIR-V block, even if bold rules are forced on.
; REQUIRES: spirv
; RUN: %llc -mtriple=spirv64 -refold-force-bold %s -o - | FileCheck %s
; CHECK: OpBranchConditional
; CHECK-COUNT-2: OpIMul

define spir_func i32 @f(i32 %a, i32 %b, i1 %c) {
  br i1 %c, label %x, label %y
x:
  %p = mul i32 %a, %b
  %q = add i32 %p, 1
  br label %j
y:
  %r = mul i32 %a, %b
  %s = add i32 %r, 7
  br label %j
j:
  %t = phi i32 [%q,%x],[%s,%y]
  ret i32 %t
}
