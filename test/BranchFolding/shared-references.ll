; SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
; Both values are live on both paths, and the variable is another one on each.
; RUN: %llc %s -o - | FileCheck %s
; CHECK: DEBUG_VALUE: t:x <- undef
; CHECK: callq use
; CHECK-NOT: callq use

target triple = "x86_64-linux-gnu"
declare void @f()
declare void @use(i32,i32)
declare i32 @__gxx_personality_v0(...)
define void @t(i32 %u, i32 %v) personality ptr @__gxx_personality_v0 !dbg !4 {
  %u1 = mul i32 %u, 77, !dbg !6
  %v1 = mul i32 %v, 99, !dbg !6
  store volatile i32 %u1, ptr null
  store volatile i32 %v1, ptr null
  invoke void @f() to label %n unwind label %p, !dbg !6
n:
  invoke void @f() to label %e unwind label %q, !dbg !6
e:
  ret void, !dbg !6
p:
  %a = landingpad {ptr,i32} cleanup, !dbg !6
    #dbg_value(i32 %u1, !5, !DIExpression(), !6)
  call void @use(i32 %u1, i32 %v1), !dbg !6
  unreachable
q:
  %b = landingpad {ptr,i32} cleanup, !dbg !6
    #dbg_value(i32 %v1, !5, !DIExpression(), !6)
  call void @use(i32 %u1, i32 %v1), !dbg !6
  unreachable
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubroutineType(types: !{})
!4 = distinct !DISubprogram(name: "t", file: !1, type: !3, unit: !0, spFlags: DISPFlagDefinition)
!5 = !DILocalVariable(name: "x", scope: !4, type: !7)
!6 = !DILocation(line: 1, scope: !4)
!7 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
