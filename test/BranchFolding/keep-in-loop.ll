; SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
; RUN: %llc -mtriple=riscv32 -refold-stats %s -o - 2> %t.stats | FileCheck %s
; RUN: grep 'keep-in-loop 1' %t.stats
; RUN: %llc -mtriple=riscv32 -refold-disable=keep-in-loop %s -o - | FileCheck %s --check-prefix=OFF

@counter = external global i32
declare i1 @more()

; CHECK-LABEL: smallest:
; CHECK: .LBB0_1:
; CHECK: lui a{{.}}, %hi(counter)
; OFF: lui s{{.}}, %hi(counter)
; OFF: .LBB0_1:
define void @smallest() minsize optsize {
entry:
  br label %loop
loop:
  store volatile i32 0, ptr @counter
  %again = call i1 @more()
  br i1 %again, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: small:
; CHECK: lui s{{.}}, %hi(counter)
; CHECK: .LBB1_1:
define void @small() optsize {
entry:
  br label %loop
loop:
  store volatile i32 0, ptr @counter
  %again = call i1 @more()
  br i1 %again, label %loop, label %done
done:
  ret void
}
