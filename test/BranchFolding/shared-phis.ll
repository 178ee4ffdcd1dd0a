; Both paths out of two calls choose the same value. Stock sets it only after the calls return.
;
; RUN: %native_object -refold-stats %s -o %t.o 2>&1 | FileCheck %s --check-prefix=FIRED
; RUN: clang++ %t.o -o %t && %t | FileCheck %s
; RUN: %native_object -refold-conservative %s -o %t.o && clang++ %t.o -o %t && %t | FileCheck %s
;
; Two of the three functions need the guard.
; FIRED: refold: guard-shared-phis 2
;
; CHECK:      caught 1 1 2
; CHECK-NEXT: caught 2 1 2
; CHECK-NEXT: jumped 1 1 2
; CHECK-NEXT: jumped 2 1 2
; CHECK-NEXT: caught 1 1 2
; CHECK-NEXT: caught 2 1 2

target triple = "x86_64-linux-gnu"

@returned = constant [22 x i8] c"returned %ld %ld %ld\0A\00"
@caught = constant [20 x i8] c"caught %ld %ld %ld\0A\00"
@jumped = constant [20 x i8] c"jumped %ld %ld %ld\0A\00"
@_ZTIi = external constant ptr
declare i32 @printf(ptr, ...)
declare i32 @__gxx_personality_v0(...)
declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr, ptr, ptr)

define void @throws(i64 %ignored) noinline {
  %exception = call ptr @__cxa_allocate_exception(i64 4)
  call void @__cxa_throw(ptr %exception, ptr @_ZTIi, ptr null)
  unreachable
}

define void @pad_last(i1 %c, i64 %a, i64 %b) personality ptr @__gxx_personality_v0 {
  br i1 %c, label %left, label %right
left:
  invoke void @throws(i64 %b) to label %next unwind label %pad
right:
  invoke void @throws(i64 %a) to label %next unwind label %pad
next:
  %x = phi i64 [ %a, %left ], [ %b, %right ]
  call i32 (ptr, ...) @printf(ptr @returned, i64 %x, i64 %a, i64 %b)
  ret void
pad:
  %y = phi i64 [ %a, %left ], [ %b, %right ]
  %exception = landingpad { ptr, i32 } catch ptr null
  call i32 (ptr, ...) @printf(ptr @caught, i64 %y, i64 %a, i64 %b)
  ret void
}

define void @asm_goto(i1 %c, i64 %a, i64 %b) {
  br i1 %c, label %left, label %right
left:
  callbr void asm sideeffect "jmp ${0:l}", "!i"() to label %next [label %target]
right:
  callbr void asm sideeffect "nop; jmp ${0:l}", "!i"() to label %next [label %target]
next:
  %x = phi i64 [ %a, %left ], [ %b, %right ]
  call i32 (ptr, ...) @printf(ptr @returned, i64 %x, i64 %a, i64 %b)
  ret void
target:
  %y = phi i64 [ %a, %left ], [ %b, %right ]
  call i32 (ptr, ...) @printf(ptr @jumped, i64 %y, i64 %a, i64 %b)
  ret void
}

; Copies made for the pad come before the calls, and serve both paths.
define void @pad_first(i1 %c, i64 %a, i64 %b) personality ptr @__gxx_personality_v0 {
  br i1 %c, label %left, label %right
left:
  invoke void @throws(i64 %b) to label %next unwind label %pad
right:
  invoke void @throws(i64 %a) to label %next unwind label %pad
pad:
  %y = phi i64 [ %a, %left ], [ %b, %right ]
  %exception = landingpad { ptr, i32 } catch ptr null
  call i32 (ptr, ...) @printf(ptr @caught, i64 %y, i64 %a, i64 %b)
  ret void
next:
  %x = phi i64 [ %a, %left ], [ %b, %right ]
  call i32 (ptr, ...) @printf(ptr @returned, i64 %x, i64 %a, i64 %b)
  ret void
}

define i32 @main() {
  call void @pad_last(i1 true, i64 1, i64 2)
  call void @pad_last(i1 false, i64 1, i64 2)
  call void @asm_goto(i1 true, i64 1, i64 2)
  call void @asm_goto(i1 false, i64 1, i64 2)
  call void @pad_first(i1 true, i64 1, i64 2)
  call void @pad_first(i1 false, i64 1, i64 2)
  ret i32 0
}
