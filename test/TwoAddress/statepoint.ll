; Two collected pointers cross two safepoints in registers; a null is relocated on the unwind edge.
; DEFINE: %{gc} = %llc -mtriple=x86_64-linux-gnu -O2 -max-registers-for-gc-values=4 \
; DEFINE:   -fixup-allow-gcptr-in-csr %s -o -
; RUN: %{gc} | FileCheck %s
; RUN: %{gc} -early-live-intervals | FileCheck %s

; CHECK-LABEL: keep_two:
; CHECK: movq %rdi, [[A:%[a-z0-9]+]]
; CHECK-NEXT: callq poll
; CHECK: movq [[A]], (
; CHECK-NEXT: callq poll
; CHECK: movq [[A]], %rax
; CHECK-LABEL: null_on_unwind:
; CHECK: %thrown
; CHECK: xorl %eax, %eax
declare void @poll()
declare i32 @pers(...)
declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)
declare ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token, i32, i32)
define ptr addrspace(1) @keep_two(ptr addrspace(1) %a, ptr addrspace(1) %b) gc "statepoint-example" {
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 1, i32 0, ptr elementtype(void ()) @poll, i32 0, i32 0, i32 0, i32 0) [ "gc-live"(ptr addrspace(1) %a, ptr addrspace(1) %b) ]
  %a1 = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %t, i32 0, i32 0)
  %b1 = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %t, i32 1, i32 1)
  store ptr addrspace(1) %a1, ptr addrspace(1) %b1
  %u = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 2, i32 0, ptr elementtype(void ()) @poll, i32 0, i32 0, i32 0, i32 0) [ "gc-live"(ptr addrspace(1) %a1) ]
  %a2 = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %u, i32 0, i32 0)
  ret ptr addrspace(1) %a2
}
define ptr addrspace(1) @null_on_unwind(ptr addrspace(1) %a) gc "statepoint-example" personality ptr @pers {
  %t = invoke token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 3, i32 0, ptr elementtype(void ()) @poll, i32 0, i32 0, i32 0, i32 0) [ "gc-live"(ptr addrspace(1) %a, ptr addrspace(1) null) ] to label %fine unwind label %thrown
fine:
  %a1 = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %t, i32 0, i32 0)
  ret ptr addrspace(1) %a1
thrown:
  %lp = landingpad token cleanup
  %n = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %lp, i32 1, i32 1)
  ret ptr addrspace(1) %n
}
