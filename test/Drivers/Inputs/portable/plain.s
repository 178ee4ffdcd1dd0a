/* SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception */
        .data
        .globl Plain
Plain:
        .long 7
        .section .note.GNU-stack, "", %progbits
