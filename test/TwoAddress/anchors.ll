; Targets that name the pass in their pipelines still find it.
; DEFINE: %{passes} = llc -load=%plugin -debug-pass=Structure %s -o /dev/null
; RUN: %{passes} -mtriple=amdgcn -mcpu=gfx900 -O0 2>&1 | FileCheck %s --check-prefixes=CHECK,AMDGPU
; RUN: %{passes} -mtriple=powerpc64le -schedule-ppc-vsx-fma-mutation-early 2>&1 \
; RUN:   | FileCheck %s --check-prefixes=CHECK%if llvm-22 %{,PPC%}
; RUN: %{passes} -mtriple=nvptx64 -O0 2>&1 | FileCheck %s
; RUN: %{passes} -mtriple=nvptx64 -O2 2>&1 | FileCheck %s

; CHECK: Refold two-address lowering
; AMDGPU: SI Whole Quad Mode
; AMDGPU: Fast Register Allocator
; Older releases hang this pass on the coalescer.
; PPC: PowerPC VSX FMA Mutation
; PPC: Register Coalescer
define void @f() {
  ret void
}
