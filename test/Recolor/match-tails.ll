; SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
; RUN: %llc -mtriple=x86_64 -refold-stats %s -o - 2> %t.stats | FileCheck %s
; RUN: grep 'refold: match-tails' %t.stats
; RUN: %llc -mtriple=x86_64 -refold-disable=match-tails %s -o - | FileCheck %s --check-prefix=OFF
; RUN: %llc -mtriple=x86_64 -pass-remarks-output=%t.yaml %s -o /dev/null
; RUN: not grep -qzE 'Name: *match-tails\sFunction: *unlike' %t.yaml
;
; RUN: %llc -mtriple=x86_64-linux-gnu -relocation-model=pic -filetype=obj -refold-stats %s -o %t.o \
; RUN:   2>&1 | grep 'refold: match-tails'
; RUN: clang %t.o %S/Inputs/tails-main.c -o %t && %t | FileCheck %s --check-prefix=OUTPUT
; OUTPUT: 1 10 20 0 30 40 30 0

declare i32 @next()
declare void @show(i32)
declare void @other(i32)

; The arms come by their two values in opposite orders, and end alike.
; CHECK-LABEL: alike:
; CHECK-COUNT-4: show
; CHECK-NOT: show
; OFF-LABEL: alike:
; OFF-COUNT-6: show
; OFF-LABEL: unlike:
define void @alike(i1 %which) optsize nounwind {
  br i1 %which, label %left, label %right
left:
  %a = call i32 @next()
  %b = call i32 @next()
  call void @show(i32 1)
  call void @show(i32 %a)
  call void @show(i32 %b)
  br label %join
right:
  %d = call i32 @next()
  %c = call i32 @next()
  call void @show(i32 %d)
  call void @show(i32 %c)
  call void @show(i32 %d)
  br label %join
join:
  call void @show(i32 0)
  ret void
}

; CHECK-LABEL: unlike:
define void @unlike(i1 %which) optsize nounwind {
  br i1 %which, label %left, label %right
left:
  %a = call i32 @next()
  %b = call i32 @next()
  call void @show(i32 1)
  call void @show(i32 %a)
  call void @show(i32 %b)
  br label %join
right:
  %d = call i32 @next()
  %c = call i32 @next()
  call void @show(i32 %d)
  call void @show(i32 %c)
  call void @other(i32 %d)
  br label %join
join:
  call void @show(i32 0)
  ret void
}
