# What the end-to-end tests load into, or put before, a .NET process.
noinst_PROGRAMS += \
	tests/native/faults.so tests/native/other-profiler.so tests/native/refuse-clone \
	tests/native/witness.so

tests_native_faults_so_SOURCES = tests/native/faults.c
# Without arch/libc.h, since it undefines some macros before its first header.
tests_native_faults_so_CFLAGS = $(GA_CFLAGS) -fPIC -pthread
tests_native_faults_so_LDADD = -ldl
tests_native_faults_so_LDFLAGS = -shared

tests_native_other_profiler_so_SOURCES = tests/native/other_profiler.c
tests_native_other_profiler_so_LDADD =
tests_native_other_profiler_so_LDFLAGS = -shared

tests_native_refuse_clone_SOURCES = tests/native/refuse_clone.c
tests_native_refuse_clone_LDADD =

tests_native_witness_so_SOURCES = tests/native/witness.c
tests_native_witness_so_LDADD = -ldl
tests_native_witness_so_LDFLAGS = -shared

# make soak CAPTURES=100 SOAK=sampling SOAK_SECONDS=360; see docs/safety.md.
CAPTURES = 1000
SOAK = captures sampling
SOAK_SECONDS = 600
.PHONY: soak
soak: all
	GA_TEST_BUILD=$(abs_builddir) GA_TEST_CAPTURES=$(CAPTURES) GA_TEST_SOAK="$(SOAK)" \
		GA_TEST_SECONDS=$(SOAK_SECONDS) $(srcdir)/scripts/check soak
