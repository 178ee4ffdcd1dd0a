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

define void @f() {
  ret void
}
