// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// twins.c, with an annotation on `first`.

__attribute__((annotate(NOTE))) long first(const char *Text, long Seed);
__attribute__((annotate("another tool's"))) long second(const char *, long);
__attribute__((annotate("refold-disable"))) int Variable;

#include "twins.c"
