; SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
; The branch after a shrink-wrapped epilogue goes, so that a return follows. No epilogue was cut.
; RUN: %llc -mtriple=x86_64-linux-gnu -refold-verify-summary -refold-stats %s -o /dev/null 2>&1 \
; RUN:   | FileCheck %s
; CHECK-DAG: refold: collapse-branch
; CHECK-DAG: 0 undecided, 0 failed
declare i64 @observe(i64)

define i64 @both_ways_return(ptr %m, i64 %p, i64 %q) optsize uwtable {
entry:
  %small = icmp ult i64 %p, 4
  br i1 %small, label %call, label %common
call:
  %seen = call i64 @observe(i64 %q)
  %loaded = load volatile i64, ptr %m
  %rare = icmp ugt i64 %seen, 2
  br i1 %rare, label %common, label %own
own:
  %own.result = shl i64 %loaded, 4
  ret i64 %own.result
common:
  %value = phi i64 [%q, %entry], [%loaded, %call]
  %result = shl i64 %value, 4
  ret i64 %result
}
