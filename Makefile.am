# Each folder adds its files in a Makefile.inc.

AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src -I$(srcdir)/src/embed -I$(srcdir)/analyze -I$(srcdir)/tests \
	$(SQLITE_CFLAGS) $(ZLIB_CFLAGS) $(LIBDW_CFLAGS) $(MICROHTTPD_CFLAGS) $(CMOCKA_CFLAGS)
AM_CFLAGS = $(GA_CFLAGS) -fPIC -pthread -include $(srcdir)/src/arch/libc.h

# libcore.a is what the hook shares with the program, and needs libc only.
noinst_LIBRARIES = libcore.a libanalyze.a
libcore_a_SOURCES =
libanalyze_a_SOURCES =

bin_PROGRAMS =
noinst_PROGRAMS =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST =
EXTRA_PROGRAMS =

check_LIBRARIES = libtestsupport.a
libtestsupport_a_SOURCES =
check_PROGRAMS =
TESTS = $(check_PROGRAMS)
PROGRAM_LIBS = libanalyze.a libcore.a $(SQLITE_LIBS) $(ZLIB_LIBS) $(LIBDW_LIBS) $(MICROHTTPD_LIBS) -lm
LDADD = libtestsupport.a $(PROGRAM_LIBS) $(CMOCKA_LIBS)

include src/arch/Makefile.inc
include src/base/Makefile.inc
include src/spool/Makefile.inc
include src/capture/Makefile.inc
include src/dotnet/Makefile.inc
include src/sampling/Makefile.inc
include src/clr/Makefile.inc
include src/embed/Makefile.inc
include analyze/format/Makefile.inc
include analyze/graph/Makefile.inc
include analyze/process/Makefile.inc
include analyze/rules/Makefile.inc
include analyze/input/Makefile.inc
include analyze/analysis/Makefile.inc
include analyze/store/Makefile.inc
include analyze/query/Makefile.inc
include analyze/verdict/Makefile.inc
include analyze/render/Makefile.inc
include analyze/cli/Makefile.inc
include tests/support/Makefile.inc
include tests/unit/Makefile.inc
include tests/fuzz/Makefile.inc
include samples/collector/Makefile.inc
include tests/native/Makefile.inc
include bench/Makefile.inc
include monitoring/Makefile.inc
include packaging/Makefile.inc
