; SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
; One edge leaves a result undefined, which must not cost a block.
; RUN: %llc -mtriple=x86_64 %s -o - | FileCheck %s --implicit-check-not=jmp
; CHECK: cmpl $7
; CHECK: je

define { i32, i32 } @decode(i32 %word, i32 %kind) optsize {
entry:
  switch i32 %kind, label %scale [ i32 7, label %done
                                   i32 12, label %raw ]
raw:
  br label %done
scale:
  %m = mul i32 %word, %kind
  %s = xor i32 %m, 85
  br label %done
done:
  %val = phi i32 [ undef, %entry ], [ %word, %raw ], [ %s, %scale ]
  %tag = phi i32 [ %kind, %entry ], [ 0, %raw ], [ 0, %scale ]
  %r0 = insertvalue { i32, i32 } poison, i32 %tag, 0
  %r1 = insertvalue { i32, i32 } %r0, i32 %val, 1
  ret { i32, i32 } %r1
}
