; SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
; Skipping the header's repeated test would enter the loop in its middle.
; REQUIRES: llvm-22
; RUN: %llc -mtriple=nvptx64 -refold-force-bold -refold-stats %s -o /dev/null 2>&1 \
; RUN:   | FileCheck %s --implicit-check-not=repeated-test
; CHECK: refold: bypass-empty

define void @f(i1 %c, ptr %p) {
entry:
  br i1 %c, label %header, label %side
side:
  store volatile i32 1, ptr %p
  br label %header
header:
  br i1 %c, label %latch, label %body
body:
  store volatile i32 2, ptr %p
  br label %latch
latch:
  %again = load volatile i1, ptr %p
  br i1 %again, label %header, label %out
out:
  ret void
}
