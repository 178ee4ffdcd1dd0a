; SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
; RUN: %llc -mtriple=x86_64 -debug-pass=Structure %s -o /dev/null 2>&1 | FileCheck %s
; CHECK: Refold two-address lowering
; CHECK: Refold branch folding
define void @f() {
  ret void
}
