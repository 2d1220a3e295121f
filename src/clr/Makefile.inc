hook_PROGRAMS = libgenaware-clr.so
libgenaware_clr_so_SOURCES = \
	src/clr/attach/attach_scan.c src/clr/attach/attach_scan.h \
	src/clr/attach/attach_server.c src/clr/attach/attach_server.h \
	src/clr/profiler/assemblies.c src/clr/profiler/assemblies.h \
	src/clr/profiler/callbacks.c src/clr/profiler/callbacks.h \
	src/clr/profiler/collections.c src/clr/profiler/collections.h \
	src/clr/profiler/collector_cpu.c src/clr/profiler/collector_cpu.h \
	src/clr/profiler/deps.c src/clr/profiler/deps.h \
	src/clr/profiler/heap_limit.c src/clr/profiler/heap_limit.h \
	src/clr/profiler/hook.c src/clr/profiler/hook.h \
	src/clr/profiler/info.c src/clr/profiler/info.h \
	src/clr/profiler/mask.c src/clr/profiler/mask.h \
	src/clr/profiler/other_tools.c src/clr/profiler/other_tools.h \
	src/clr/profiler/profiler.c \
	src/clr/profiler/program.c src/clr/profiler/program.h \
	src/clr/profiler/timings.c src/clr/profiler/timings.h \
	src/clr/sampler/event_sampler.c src/clr/sampler/event_sampler.h \
	src/clr/sampler/frames.c src/clr/sampler/frames.h \
	src/clr/sampler/inlining.c src/clr/sampler/inlining.h \
	src/clr/sampler/places.c src/clr/sampler/places.h \
	src/clr/sampler/sampler.c src/clr/sampler/sampler.h \
	src/clr/sampler/sampling.c src/clr/sampler/sampling.h \
	src/clr/sampler/stack_sampler.c src/clr/sampler/stack_sampler.h \
	src/clr/sampler/thread_table.c src/clr/sampler/thread_table.h
libgenaware_clr_so_LDADD = libcore.a -ldl

# Bound at load, because a clone cannot take the dynamic linker's lock, and never unloaded, because
# its threads outlive the runtime's last call.
libgenaware_clr_so_LDFLAGS = -shared -Wl,-soname,libgenaware-clr.so,-z,now,-z,nodelete,-z,defs

# A second attach asks for the loaded hook by its name. musl knows a library by that only once a
# search has led to it, so the hook needs itself, from its own folder.
if MUSL
libgenaware_clr_so_LDFLAGS += -Wl,--no-as-needed,-rpath,'$$ORIGIN'
libgenaware_clr_so_LDADD += hook-name.so
CLEANFILES += hook-name.so
hook-name.so:
	$(AM_V_CCLD)$(CC) -shared -Wl,-soname,libgenaware-clr.so -o $@ -x c /dev/null
endif

EXTRA_PROGRAMS += loader.so
loader_so_SOURCES = src/clr/loader.c
loader_so_CFLAGS = $(AM_CFLAGS) -fno-stack-protector
loader_so_LDADD = -ldl
loader_so_LDFLAGS = -shared -Wl,-z,defs

# The adapter's own objects, for tests. Those may replace a function by defining it first.
check_LIBRARIES += libclr.a
libclr_a_SOURCES = $(libgenaware_clr_so_SOURCES)
CLR_TEST_LIBS = libtestsupport.a libclr.a $(PROGRAM_LIBS) $(CMOCKA_LIBS) -ldl
FIRST_DEFINITION_WINS = -Wl,--allow-multiple-definition
