// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Assembly for any host: it goes through the preprocessor, and holds only data.
#define ANSWER 42
        .data
        .globl Preprocessed
Preprocessed:
        .long ANSWER
        .section .note.GNU-stack, "", %progbits
