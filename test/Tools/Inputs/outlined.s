@ SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
@ With SWAP=1 the outlined functions trade numbers, and `shrinks` loses an instruction.
        .syntax unified
        .thumb

        .macro function name, body:vararg
        .type \name, %function
\name:  \body
        .size \name, . - \name
        .endm

        .macro tail value
        movs r1, #\value
        b external
        .endm

        .macro loop callee, padding
1:      .rept \padding
        adds r2, #1
        .endr
        ldr r0, 3f
        bl \callee
        cbz r0, 2f
        bne 1b
2:      bx lr
        .p2align 2
3:      .word 0x12345678
        .endm

        .macro program three, five
        function shrinks, loop \three, 3-2*SWAP
        function moves, loop \five, 1
        function \three, tail 3
        function \five, tail 5
        .endm

        .if SWAP
        program OUTLINED_FUNCTION_1, OUTLINED_FUNCTION_0
        .else
        program OUTLINED_FUNCTION_0, OUTLINED_FUNCTION_1
        .endif
