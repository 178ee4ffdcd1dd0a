; SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
; The hooks are in place at every level, with any allocator, and with the rest of Refold off.
; DEFINE: %{counts} = %llc -mtriple=ppc64le -refold-stats -o /dev/null
; RUN: %{counts} %s -O0 2>&1 | FileCheck %s --check-prefixes=COPY,SPILL,RELOAD
; RUN: %{counts} %s -O1 -regalloc=basic 2>&1 | FileCheck %s --check-prefixes=COPY,SPILL,RELOAD
; RUN: %{counts} %s -O3 -refold-disable=two-address,branch-folding 2>&1 \
; RUN:   | FileCheck %s --check-prefixes=COPY,SPILL,RELOAD
; COPY: ppc-copy
; SPILL: ppc-spill
; RELOAD: ppc-reload

; ... and when one pass runs alone.
; RUN: %stock_llc -mtriple=ppc64le -stop-before=greedy %s -o %t.mir
; RUN: %{counts} %t.mir -run-pass=greedy 2>&1 | FileCheck %s --check-prefixes=SPILL,RELOAD
; RUN: %{counts} %t.mir -run-pass=regallocbasic 2>&1 | FileCheck %s --check-prefixes=SPILL,RELOAD
; RUN: %{counts} %t.mir -run-pass=regallocfast 2>&1 | FileCheck %s --check-prefixes=SPILL,RELOAD
; RUN: %if llvm-21 || llvm-22 %{ %{counts} %t.mir -start-before=greedy -stop-after=greedy 2>&1 \
; RUN:   | FileCheck %s --check-prefixes=SPILL,RELOAD %}
; RUN: %stock_llc -mtriple=ppc64le -stop-before=prologepilog %s -o %t.mir
; RUN: %{counts} %t.mir -run-pass=prologepilog 2>&1 | FileCheck %s --check-prefixes=SPILL,RELOAD

; Each hook has its own switch; the attribute and the component's name turn all off.
; RUN: %{counts} %s -refold-disable=ppc-copy 2>&1 \
; RUN:   | FileCheck %s --check-prefixes=SPILL,RELOAD --implicit-check-not=ppc-copy
; RUN: %{counts} %s -refold-disable=ppc-spill,ppc-reload 2>&1 \
; RUN:   | FileCheck %s --check-prefix=COPY --implicit-check-not=ppc-
; RUN: %{counts} %s -refold-disable=powerpc 2>&1 | not grep ppc-
; RUN: sed 's/^define\(.*\){/define\1 "refold-disable" {/' %s | %{counts} 2>&1 | not grep ppc-

; Other targets get no PowerPC pass.
; RUN: %llc -mtriple=ppc64le -debug-pass=Structure %s -o /dev/null 2>&1 \
; RUN:   | FileCheck %s --check-prefix=PASSES
; RUN: %llc -mtriple=aarch64 -debug-pass=Structure < /dev/null 2>&1 | not grep PowerPC
; PASSES:      Refold PowerPC hooks
; PASSES:      Peephole Optimizations
; PASSES:      Refold PowerPC sums of products
; PASSES:      Refold PowerPC multiply-add forms
; PASSES:      Post-RA pseudo instruction expansion pass
; PASSES:      Refold PowerPC condition field rotates

; An LLVM that lacks a name, imitated by misspelling that name in a copy of the plugin.
; RUN: sed 's/SPILL_QUADWORD/SPILL_QUADWORX/g' %plugin > %t.so
; RUN: not llc -load=%t.so -mtriple=ppc64le %s -o /dev/null 2>&1 | FileCheck %s --check-prefix=ERROR
; RUN: llc -load=%t.so -mtriple=ppc64le -refold-disable=powerpc %s -o /dev/null
; ERROR: cannot install the PowerPC hooks: this LLVM has nothing named SPILL_QUADWORX; use -refold-disable=powerpc

define i64 @f(i64 %a, i64 %b, i64 %c) nounwind {
  call void asm sideeffect "", "{x3},{x4}"(i64 %b, i64 %a)
  call void asm sideeffect "", "~{r0},~{r2},~{r3},~{r4},~{r5},~{r6},~{r7},~{r8},~{r9},~{r10},~{r11},~{r12},~{r14},~{r15},~{r16},~{r17},~{r18},~{r19},~{r20},~{r21},~{r22},~{r23},~{r24},~{r25},~{r26},~{r27},~{r28},~{r29},~{r30},~{r31},~{v20}"()
  ret i64 %c
}
