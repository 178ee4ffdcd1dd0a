# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
AM_CFLAGS = -Werror

lib_LTLIBRARIES = libtokens.la
libtokens_la_SOURCES = tokens.c preprocessed.S

bin_PROGRAMS = program
program_SOURCES = main.c plain.s
program_LDADD = libtokens.la
