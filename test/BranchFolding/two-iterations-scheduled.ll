; Tail duplication copies the header into both latches. Their common load reads the word that %step
; has just stored, but is described as a neighbour of it. Hoisted into %step, it would be scheduled
; above the store, which waits for two products.
;
; RUN: %llc -ppc-min-jump-table-entries=4 -relocation-model=pic %s -o %t.s
; RUN: powerpc64le-linux-gnu-gcc -static %t.s -o %t && qemu-ppc64le %t | FileCheck %s
; CHECK: result 10

target triple = "powerpc64le-linux-gnu"

define i64 @walk(ptr %start, i64 %x, i1 %which) noinline {
entry:
  br label %header
header:
  %p = phi ptr [ %start, %entry ], [ %below, %left ], [ %below, %right ]
  %kept = phi i64 [ 0, %entry ], [ %first, %left ], [ %started, %right ]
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
  %square = mul i64 %x, %x
  %cube = mul i64 %square, %x
  store i64 %cube, ptr %p, align 8
  br i1 %which, label %left, label %right
left:
  %first = load i64, ptr @words
  br label %header
right:
  %started = load i64, ptr %start
  br label %header
one:
  ret i64 10
two:
  ret i64 %kept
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
  %result = call i64 @walk(ptr getelementptr (i64, ptr @words, i64 2), i64 1, i1 true)
  call i32 (ptr, ...) @printf(ptr @format, i64 %result)
  ret i32 0
}

!0 = !{!"branch_weights", i32 0, i32 1, i32 1, i32 1, i32 1, i32 1}
