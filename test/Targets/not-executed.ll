; SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
; Bold rules run only where the tests execute code, unless they are forced on.
; DEFINE: %{stats} = %llc -refold-stats %s -o /dev/null
; RUN: %{stats} -mtriple=x86_64-linux-gnu 2>&1 | FileCheck %s --check-prefix=BOLD
; RUN: %{stats} -mtriple=sparc 2>&1 | FileCheck %s --check-prefix=STOCK -DTRIPLE=sparc
; RUN: %{stats} -mtriple=aarch64_be 2>&1 | FileCheck %s --check-prefix=STOCK -DTRIPLE=aarch64_be
; RUN: %{stats} -mtriple=x86_64-pc-windows-msvc 2>&1 \
; RUN:   | FileCheck %s --check-prefix=STOCK -DTRIPLE=x86_64-pc-windows-msvc
; RUN: %{stats} -mtriple=sparc -refold-force-bold 2>&1 | FileCheck %s --check-prefix=BOLD
; RUN: env REFOLD_OPTIONS=-refold-force-bold %{stats} -mtriple=sparc 2>&1 \
; RUN:   | FileCheck %s --check-prefix=BOLD
; Nothing is withheld that the user did not turn off.
; RUN: %{stats} -mtriple=sparc -refold-conservative 2>&1 | FileCheck %s --check-prefix=CHOSEN
; RUN: %{stats} -mtriple=sparc -refold-conservative -refold-force-bold 2>&1 \
; RUN:   | FileCheck %s --check-prefix=CHOSEN

; BOLD-NOT: no bold rules
; BOLD: refold: fold-after-placement 1
; BOLD-NOT: no bold rules

; STOCK: refold: no bold rules on [[TRIPLE]]{{.*}}; -refold-force-bold runs them
; STOCK: refold: merge-tails 1
; STOCK-NOT: fold-after-placement

; CHOSEN-NOT: no bold rules
; CHOSEN: refold: merge-tails 1
; CHOSEN-NOT: fold-after-placement

declare void @f(i32)
define void @twice(i1 %c) nounwind {
  br i1 %c, label %a, label %b
a:
  call void @f(i32 1)
  call void @f(i32 3)
  call void @f(i32 4)
  unreachable
b:
  call void @f(i32 2)
  call void @f(i32 3)
  call void @f(i32 4)
  unreachable
}
