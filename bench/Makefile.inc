# make bench BENCH_FLAGS='--only capture --objects 1M'; see docs/performance.md.
.PHONY: bench
bench: all bench/host bench/aged
	python3 -B $(srcdir)/bench/main.py --build . $(BENCH_FLAGS)

EXTRA_PROGRAMS += bench/synthetic
bench_synthetic_LDADD = $(PROGRAM_LIBS)
CLEANFILES += bench/synthetic

EXTRA_PROGRAMS += bench/host
bench_host_LDADD = libgenaware.so.1
bench_host_LDFLAGS = $(HOST_FLAGS)
CLEANFILES += bench/host

EXTRA_PROGRAMS += bench/read
bench_read_LDADD = $(PROGRAM_LIBS)
CLEANFILES += bench/read

EXTRA_PROGRAMS += bench/lines
bench_lines_LDADD = $(PROGRAM_LIBS)
CLEANFILES += bench/lines

EXTRA_PROGRAMS += bench/aged
bench_aged_LDADD = $(PROGRAM_LIBS)
CLEANFILES += bench/aged
