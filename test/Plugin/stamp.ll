; SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
; DEFINE: %{stamps} = -refold-stamp -refold-conservative %s -filetype=obj -o - \
; DEFINE:   | llvm-strings | grep 'Refold [0-9]' | FileCheck %s
; RUN: %llc -mtriple=x86_64-linux-gnu %{stamps}
; RUN: %llc -mtriple=powerpc64le-linux-gnu -O0 %{stamps}
; RUN: %llc -mtriple=arm64-apple-macos %{stamps}
; RUN: %llc -mtriple=x86_64-pc-windows-msvc %{stamps}
; RUN: %llc -mtriple=powerpc64-ibm-aix %{stamps}
; RUN: %llc -mtriple=wasm32 %{stamps}
; CHECK: Refold {{[0-9.]+}} for LLVM {{[0-9.]+}} -refold-conservative -refold-verify
; CHECK-NOT: Refold

; RUN: %llc -mtriple=x86_64-linux-gnu < %s | not grep Refold

; DEFINE: %{count} = -refold-stamp %s -o - | FileCheck %s --check-prefix=COUNT
; RUN: %llc -mtriple=x86_64-linux-gnu %{count} -DN=2
; RUN: %llc -mtriple=arm64-apple-macos %{count} -DN=2
; RUN: %llc -mtriple=x86_64-linux-gnu -refold-bisect=f:0 %{count} -DN=1
; RUN: %llc -mtriple=x86_64-linux-gnu -refold-disable=two-address,branch-folding %{count} -DN=0
; RUN: %llc -mtriple=powerpc64le -refold-disable=two-address,branch-folding %{count} -DN=2
; COUNT: Refold: handled [[N]] of 3 functions in stamp.ll ({{[0-9a-f]+}})

declare void @declared()

define available_externally void @elsewhere() {
  ret void
}

define void @opted_out() "refold-disable" {
  ret void
}

define void @g() {
  ret void
}

define void @f() {
  ret void
}
