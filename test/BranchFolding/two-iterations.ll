; Tail duplication copies the header into both latches. Each then stores to %p and loads from %p + 8,
; which is the same word: the load's %p is the next iteration's. The load must stay below the store.
;
; RUN: %native_object %s -o %t.o && clang %t.o -o %t && %t | FileCheck %s
; CHECK: result 10

target triple = "x86_64-linux-gnu"

define i64 @walk(ptr %start, i64 %x, i64 %y, i1 %which) noinline {
entry:
  br label %header
header:
  %p = phi ptr [ %start, %entry ], [ %below, %left ], [ %below, %right ]
  %pair = load i128, ptr %p, align 8
  %high = lshr i128 %pair, 64
  %word = trunc i128 %high to i64
  switch i64 %word, label %never [ i64 0, label %step
                                   i64 1, label %one
                                   i64 2, label %two
                                   i64 3, label %three
                                   i64 4, label %four ], !prof !0
step:
  %below = getelementptr i8, ptr %p, i64 -8
  br i1 %which, label %left, label %right
left:
  store i64 %x, ptr %p, align 8
  br label %header
right:
  store i64 %y, ptr %p, align 8
  br label %header
one:
  ret i64 10
two:
  ret i64 20
three:
  ret i64 30
four:
  ret i64 40
never:
  unreachable
}

@words = global [4 x i64] [i64 4, i64 4, i64 4, i64 0]
@format = constant [12 x i8] c"result %ld\0A\00"
declare i32 @printf(ptr, ...)

define i32 @main() {
  %result = call i64 @walk(ptr getelementptr (i64, ptr @words, i64 2), i64 1, i64 2, i1 true)
  call i32 (ptr, ...) @printf(ptr @format, i64 %result)
  ret i32 0
}

!0 = !{!"branch_weights", i32 0, i32 1, i32 1, i32 1, i32 1, i32 1}
