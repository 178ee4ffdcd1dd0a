; Each way to turn optimisation off stops the improvements, but not the lowering.
; DEFINE: %{lower} = %llc -mtriple=x86_64 -stop-after=twoaddressinstruction %s -o -
; RUN: %{lower} -O2 | FileCheck %s --check-prefixes=CHECK,ON
; RUN: %{lower} -O0 | FileCheck %s --check-prefixes=CHECK,OFF
; RUN: %{lower} -O2 -opt-bisect-limit=0 2>/dev/null | FileCheck %s --check-prefixes=CHECK,OFF

; CHECK-LABEL: name: plain
; CHECK-NOT: isSSA: true
; ON: LEA64r
; OFF: [[SUM:%[0-9]+]]:gr64 = ADD64ri32 [[SUM]], 8
define i64 @plain(i64 %a) {
  %sum = add i64 %a, 8
  ret i64 %sum
}

; CHECK-LABEL: name: unoptimised
; CHECK: [[SUM:%[0-9]+]]:gr64 = ADD64ri32 [[SUM]], 8
define i64 @unoptimised(i64 %a) noinline optnone {
  %sum = add i64 %a, 8
  ret i64 %sum
}

; CHECK-LABEL: name: nothing_to_lower
; CHECK-NOT: isSSA: true
define void @nothing_to_lower() {
  ret void
}
