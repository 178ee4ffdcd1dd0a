; SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
; RUN: %llc -mtriple=x86_64 %s -o - -print-after=branch-folder 2> %t.dump | FileCheck %s
; RUN: FileCheck %s --check-prefix=WEIGHT < %t.dump
; RUN: %native_object -mtriple=x86_64-linux-gnu %s -o %t.o && clang %t.o -o %t
; RUN: %t | FileCheck %s --check-prefix=OUTPUT
; OUTPUT: 1 2 3 1 3 4 1 2 3 7 7 7

; The rare call would lose its jump if the common path branched over it.
; CHECK-LABEL: hot:
; CHECK: movl $1, %edi
; CHECK: movl $3, %edi
; CHECK: movl $2, %edi
define void @hot(i1 %go, i1 %rare) noinline !prof !20 {
entry:
  br i1 %go, label %first, label %other, !prof !21
first:
  call void @note(i32 1)
  br i1 %rare, label %grow, label %last, !prof !22
grow:
  call void @note(i32 2)
  br label %last
last:
  call void @note(i32 3)
  ret void
other:
  call void @note(i32 4)
  ret void
}

; With the same odds and no counts, the jump's bytes decide.
; CHECK-LABEL: unmeasured:
; CHECK: movl $1, %edi
; CHECK: movl $2, %edi
; CHECK: movl $3, %edi
define void @unmeasured(i1 %go, i1 %rare) noinline {
entry:
  br i1 %go, label %first, label %other, !prof !21
first:
  call void @note(i32 1)
  br i1 %rare, label %grow, label %last, !prof !22
grow:
  call void @note(i32 2)
  br label %last
last:
  call void @note(i32 3)
  ret void
other:
  call void @note(i32 4)
  ret void
}

; Two headers of an irreducible loop become one, which weighs as both did.
; WEIGHT-LABEL: Machine code for function headers:
; WEIGHT: CALL{{.*}} @note
; WEIGHT-NOT: bb.
; WEIGHT: Irreducible loop header weight: {{8999|9000}}{{$}}
; WEIGHT-NOT: @note
; WEIGHT: End machine code for function headers
define void @headers(i32 %start) noinline !prof !20 {
entry:
  switch i32 %start, label %c [i32 0, label %a
                               i32 1, label %b], !prof !23
a:
  call void @note(i32 7)
  br label %c, !irr_loop !24
b:
  call void @note(i32 7)
  br label %c, !irr_loop !25
c:
  %next = call i32 @step()
  switch i32 %next, label %done [i32 0, label %a
                                 i32 1, label %b], !prof !23, !irr_loop !26
done:
  ret void
}

@format = private constant [4 x i8] c"%d \00"
@steps = global i32 0
declare i32 @printf(ptr, ...)

define weak void @note(i32 %x) {
  call i32 (ptr, ...) @printf(ptr @format, i32 %x)
  ret void
}

define weak i32 @step() {
  %old = atomicrmw add ptr @steps, i32 1 monotonic
  ret i32 %old
}

define i32 @main() {
  call void @hot(i1 true, i1 true)
  call void @hot(i1 true, i1 false)
  call void @hot(i1 false, i1 false)
  call void @unmeasured(i1 true, i1 true)
  call void @headers(i32 1)
  ret i32 0
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"ProfileSummary", !1}
!1 = !{!2, !3, !4, !5, !6, !7, !8, !9}
!2 = !{!"ProfileFormat", !"InstrProf"}
!3 = !{!"TotalCount", i64 100000}
!4 = !{!"MaxCount", i64 9000}
!5 = !{!"MaxInternalCount", i64 9000}
!6 = !{!"MaxFunctionCount", i64 6000}
!7 = !{!"NumCounts", i64 20}
!8 = !{!"NumFunctions", i64 2}
!9 = !{!"DetailedSummary", !10}
!10 = !{!11, !12}
!11 = !{i32 990000, i64 500, i32 10}
!12 = !{i32 999999, i64 1, i32 20}
!20 = !{!"function_entry_count", i64 6000}
!21 = !{!"branch_weights", i32 3600, i32 2400}
!22 = !{!"branch_weights", i32 0, i32 3600}
!23 = !{!"branch_weights", i32 2, i32 1, i32 1}
!24 = !{!"loop_header_weight", i64 4500}
!25 = !{!"loop_header_weight", i64 4500}
!26 = !{!"loop_header_weight", i64 12000}
