; The passes swap stores that only the target can tell apart, and the checker must follow.
;
; RUN: %llc -mtriple=amdgcn -mcpu=gfx900 -refold-force-bold -refold-stats %s -o /dev/null 2>&1 | FileCheck %s
; CHECK: refold: {{hoist|sink}}-by-dependence

define amdgpu_ps void @spaces(ptr addrspace(1) %global, ptr addrspace(3) %local, i32 inreg %which,
                              i32 %x, i32 %y) {
  %first = icmp eq i32 %which, 0
  br i1 %first, label %a, label %b
a:
  store i32 %x, ptr addrspace(3) %local
  store i32 %x, ptr addrspace(1) %global
  call void @llvm.amdgcn.s.sleep(i32 1)
  ret void
b:
  store i32 %y, ptr addrspace(1) %global
  store i32 %x, ptr addrspace(3) %local
  call void @llvm.amdgcn.s.sleep(i32 2)
  ret void
}
