; SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
; R600 does not keep liveness after allocation, even in a function of one block.
; RUN: %llc -mtriple=r600 -mcpu=redwood -stop-after=branch-folder %s -o - | FileCheck %s
; RUN: %llc -mtriple=r600 -mcpu=redwood %s -o /dev/null
; CHECK: tracksRegLiveness: false

define amdgpu_kernel void @f(ptr addrspace(1) %o, <4 x i32> %a, float %b) {
  %x = extractelement <4 x i32> %a, i32 1
  %c = fcmp olt float %b, 1.0
  %s = select i1 %c, i32 %x, i32 3
  store i32 %s, ptr addrspace(1) %o
  ret void
}
