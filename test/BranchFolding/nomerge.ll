; SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
; RUN: %llc -mtriple=x86_64 %s -o - | FileCheck %s --check-prefixes=CHECK,ON
; RUN: %llc -mtriple=x86_64 -refold-conservative %s -o - | FileCheck %s --check-prefixes=CHECK,ON
; Like stock's, the folding in block placement does not depend on the pass.
; RUN: %llc -mtriple=x86_64 -disable-branch-fold %s -o - | FileCheck %s --check-prefixes=CHECK,ON
; RUN: %llc -mtriple=x86_64 -disable-branch-fold -branch-fold-placement=0 %s -o - | FileCheck %s --check-prefixes=CHECK,OFF
; RUN: %llc -mtriple=x86_64 -enable-tail-merge=0 %s -o - | FileCheck %s --check-prefixes=CHECK,OFF
; RUN: %llc -mtriple=x86_64 -tail-merge-threshold=1 %s -o - | FileCheck %s --check-prefixes=CHECK,OFF
; RUN: %llc -mtriple=x86_64 -refold-disable=merge-tails %s -o - | FileCheck %s --check-prefixes=CHECK,OFF
; CHECK-LABEL: {{^}}marked:
; CHECK-COUNT-2: call{{.*}}die
; CHECK-LABEL: {{^}}first_marked:
; CHECK-COUNT-2: call{{.*}}die
; CHECK-LABEL: {{^}}second_marked:
; CHECK-COUNT-2: call{{.*}}die
; CHECK-LABEL: {{^}}unmarked:
; CHECK: call{{.*}}die
; ON-NOT: call{{.*}}die
; OFF: call{{.*}}die

declare void @die() noreturn
define void @marked(i32 %a) nounwind {
  %c = icmp eq i32 %a, 1
  br i1 %c, label %x, label %n
n:
  %d = icmp eq i32 %a, 5
  br i1 %d, label %y, label %r
x:
  call void @die() nomerge
  unreachable
y:
  call void @die() nomerge
  unreachable
r:
  ret void
}
define void @first_marked(i32 %a) nounwind {
  %c = icmp eq i32 %a, 1
  br i1 %c, label %x, label %n
n:
  %d = icmp eq i32 %a, 5
  br i1 %d, label %y, label %r
x:
  call void @die() nomerge
  unreachable
y:
  call void @die()
  unreachable
r:
  ret void
}
define void @second_marked(i32 %a) nounwind {
  %c = icmp eq i32 %a, 1
  br i1 %c, label %x, label %n
n:
  %d = icmp eq i32 %a, 5
  br i1 %d, label %y, label %r
x:
  call void @die()
  unreachable
y:
  call void @die() nomerge
  unreachable
r:
  ret void
}
define void @unmarked(i32 %a) nounwind {
  %c = icmp eq i32 %a, 1
  br i1 %c, label %x, label %n
n:
  %d = icmp eq i32 %a, 5
  br i1 %d, label %y, label %r
x:
  call void @die()
  unreachable
y:
  call void @die()
  unreachable
r:
  ret void
}
