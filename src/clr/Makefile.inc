hook_PROGRAMS = libgenaware-clr.so
libgenaware_clr_so_SOURCES = \
	src/clr/async_variables.c src/clr/async_variables.h \
	src/clr/closures.c src/clr/closures.h \
	src/clr/continuations.c src/clr/continuations.h \
	src/clr/contract.c src/clr/contract.h \
	src/clr/delegates.c src/clr/delegates.h \
	src/clr/fields.c src/clr/fields.h \
	src/clr/fills.c src/clr/fills.h \
	src/clr/layouts.c src/clr/layouts.h \
	src/clr/loaders.c src/clr/loaders.h \
	src/clr/method_table.h \
	src/clr/naming.c src/clr/naming.h \
	src/clr/objects.c src/clr/objects.h \
	src/clr/precode.h \
	src/clr/precode_x86_64.c \
	src/clr/scan.h \
	src/clr/signature.h \
	src/clr/stacks.c src/clr/stacks.h \
	src/clr/statics.c src/clr/statics.h \
	src/clr/storage.h \
	src/clr/storage8.c \
	src/clr/storage9.c \
	src/clr/structs.c src/clr/structs.h \
	src/clr/versions.h \
	src/clr/walk.c src/clr/walk.h \
	src/clr/attach/attach_scan.c src/clr/attach/attach_scan.h \
	src/clr/attach/attach_server.c src/clr/attach/attach_server.h \
	src/clr/profiler/callbacks.c src/clr/profiler/callbacks.h \
	src/clr/profiler/collections.c src/clr/profiler/collections.h \
	src/clr/profiler/collector_cpu.c src/clr/profiler/collector_cpu.h \
	src/clr/profiler/com.h \
	src/clr/profiler/deps.c src/clr/profiler/deps.h \
	src/clr/profiler/gc_state.c src/clr/profiler/gc_state.h \
	src/clr/profiler/heap_limit.c src/clr/profiler/heap_limit.h \
	src/clr/profiler/hook.c src/clr/profiler/hook.h \
	src/clr/profiler/info.c src/clr/profiler/info.h \
	src/clr/profiler/mask.c src/clr/profiler/mask.h \
	src/clr/profiler/metadata.c src/clr/profiler/metadata.h \
	src/clr/profiler/other_tools.c src/clr/profiler/other_tools.h \
	src/clr/profiler/profiler.c \
	src/clr/profiler/program.c src/clr/profiler/program.h \
	src/clr/profiler/registry.c src/clr/profiler/registry.h \
	src/clr/sampler/event_sampler.c src/clr/sampler/event_sampler.h \
	src/clr/sampler/frames.c src/clr/sampler/frames.h \
	src/clr/sampler/inlining.c src/clr/sampler/inlining.h \
	src/clr/sampler/sampler.c src/clr/sampler/sampler.h \
	src/clr/sampler/sampling.c src/clr/sampler/sampling.h \
	src/clr/sampler/stack_sampler.c src/clr/sampler/stack_sampler.h \
	src/clr/sampler/thread_table.c src/clr/sampler/thread_table.h
libgenaware_clr_so_LDADD = libcore.a -ldl

# Bound at load, because a clone cannot take the dynamic linker's lock, and never unloaded, because
# its threads outlive the runtime's last call.
libgenaware_clr_so_LDFLAGS = -shared -Wl,-soname,libgenaware-clr.so,-z,now,-z,nodelete,-z,defs

# The adapter's own objects, for tests. Those may replace a function by defining it first.
check_LIBRARIES += libclr.a
libclr_a_SOURCES = $(libgenaware_clr_so_SOURCES)
CLR_TEST_LIBS = libtestsupport.a libclr.a $(PROGRAM_LIBS) $(CMOCKA_LIBS) -ldl
FIRST_DEFINITION_WINS = -Wl,--allow-multiple-definition
