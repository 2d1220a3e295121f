AC_INIT([genaware], [0.2.0])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_SRCDIR([src/base/error.h])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_CANONICAL_HOST
AS_CASE([$host], [x86_64-*-linux* | aarch64-*-linux*], [],
        [AC_MSG_ERROR([genaware runs on Linux on x86-64 and arm64, not $host])])
AM_CONDITIONAL([MUSL], [test "$host_os" = linux-musl])

: "${AR_FLAGS=cr}"
AC_SUBST([AR_FLAGS])
AC_SUBST([ARFLAGS], [$AR_FLAGS])
AC_PROG_CC
AC_PROG_RANLIB
AM_PROG_AR

PKG_CHECK_MODULES([SQLITE], [sqlite3 >= 3.34])
PKG_CHECK_MODULES([LIBDW], [libdw >= 0.176 libelf])
PKG_CHECK_MODULES([ZLIB], [zlib >= 1.2.11])
PKG_CHECK_MODULES([MICROHTTPD], [libmicrohttpd >= 0.9.71])
PKG_CHECK_MODULES([CMOCKA], [cmocka], [], [AC_MSG_WARN([cmocka is missing: make check needs it])])

GA_CFLAGS="-std=c11 -fsigned-char -fvisibility=hidden -Wall -Wextra -Wshadow -Wformat=2 -Wvla"
GA_CFLAGS="$GA_CFLAGS -Wstrict-prototypes -Wmissing-prototypes -Wno-format-truncation"
# GCC packs the position of a reader into a vector register, which slows every varint.
GA_CFLAGS="$GA_CFLAGS -fno-tree-slp-vectorize"

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AS_IF([test "$enable_werror" = yes], [GA_CFLAGS="$GA_CFLAGS -Werror"])

AC_ARG_ENABLE([sanitizers], [AS_HELP_STRING([--enable-sanitizers], [build with ASan and UBSan])])
AS_IF([test "$enable_sanitizers" = yes],
      [GA_CFLAGS="$GA_CFLAGS -fsanitize=address,undefined -fno-sanitize-recover=all"])

AC_SUBST([GA_CFLAGS])
AC_CONFIG_FILES([Makefile genaware.pc:src/embed/genaware.pc.in])
AC_OUTPUT
