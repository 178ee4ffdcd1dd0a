# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
project(Library LANGUAGES C)
add_library(tokens STATIC ../../tokens.c)
