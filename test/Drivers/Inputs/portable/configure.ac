# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
AC_INIT([portable], [1])
AM_INIT_AUTOMAKE([foreign])
AC_CONFIG_HEADERS([config.h])
AC_PROG_CC
AM_PROG_AS
LT_INIT([disable-static])

AC_CHECK_FUNCS([strdup no_such_function])
AC_CHECK_SIZEOF([int])
saved=$CFLAGS
for flag in -Wshadow -fno-such-flag; do
  AC_MSG_CHECKING([whether $flag compiles and links])
  CFLAGS="$saved -Werror $flag"
  AC_COMPILE_IFELSE([AC_LANG_PROGRAM], [compiles=yes], [compiles=no])
  AC_LINK_IFELSE([AC_LANG_PROGRAM], [links=yes], [links=no])
  AC_MSG_RESULT([$compiles $links])
done
CFLAGS=$saved

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
