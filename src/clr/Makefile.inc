hook_PROGRAMS = libgenaware-clr.so
libgenaware_clr_so_SOURCES = \
	src/clr/async_variables.c src/clr/async_variables.h \
	src/clr/callbacks.c src/clr/callbacks.h \
	src/clr/census.c src/clr/census.h \
	src/clr/closures.c src/clr/closures.h \
	src/clr/collections.c src/clr/collections.h \
	src/clr/collector_cpu.c src/clr/collector_cpu.h \
	src/clr/com.h \
	src/clr/continuations.c src/clr/continuations.h \
	src/clr/contract.c src/clr/contract.h \
	src/clr/delegates.c src/clr/delegates.h \
	src/clr/deps.c src/clr/deps.h \
	src/clr/fields.c src/clr/fields.h \
	src/clr/fills.c src/clr/fills.h \
	src/clr/heap_limit.c src/clr/heap_limit.h \
	src/clr/frames.c src/clr/frames.h \
	src/clr/hook.c src/clr/hook.h \
	src/clr/info.c src/clr/info.h \
	src/clr/inlining.c src/clr/inlining.h \
	src/clr/layouts.c src/clr/layouts.h \
	src/clr/loaders.c src/clr/loaders.h \
	src/clr/mask.c src/clr/mask.h \
	src/clr/metadata.c src/clr/metadata.h \
	src/clr/method_table.h \
	src/clr/moment.c src/clr/moment.h \
	src/clr/naming.c src/clr/naming.h \
	src/clr/objects.c src/clr/objects.h \
	src/clr/other_tools.c src/clr/other_tools.h \
	src/clr/precode.h \
	src/clr/precode_x86_64.c \
	src/clr/probes.c src/clr/probes.h \
	src/clr/profiler.c \
	src/clr/program.c src/clr/program.h \
	src/clr/registry.c src/clr/registry.h \
	src/clr/roster.c src/clr/roster.h \
	src/clr/rounds.c src/clr/rounds.h \
	src/clr/sampler.c src/clr/sampler.h \
	src/clr/sampling.c src/clr/sampling.h \
	src/clr/scan.h \
	src/clr/signature.h \
	src/clr/stacks.c src/clr/stacks.h \
	src/clr/statics.c src/clr/statics.h \
	src/clr/storage.h \
	src/clr/storage8.c \
	src/clr/storage9.c \
	src/clr/structs.c src/clr/structs.h \
	src/clr/versions.h \
	src/clr/visit.c src/clr/visit.h \
	src/clr/walk.c src/clr/walk.h
libgenaware_clr_so_LDADD = libcore.a -ldl

# Bound at load, because a clone cannot take the dynamic linker's lock, and never unloaded, because
# its threads outlive the runtime's last call.
libgenaware_clr_so_LDFLAGS = -shared -Wl,-soname,libgenaware-clr.so,-z,now,-z,nodelete,-z,defs

# The adapter's own objects, for tests. Those may replace a function by defining it first.
check_LIBRARIES += libclr.a
libclr_a_SOURCES = $(libgenaware_clr_so_SOURCES)
CLR_TEST_LIBS = libtestsupport.a libclr.a $(PROGRAM_LIBS) $(CMOCKA_LIBS) -ldl
FIRST_DEFINITION_WINS = -Wl,--allow-multiple-definition

check_PROGRAMS += tests/unit/clr_contract tests/unit/clr_events tests/unit/clr_objects
tests_unit_clr_contract_LDADD = $(CLR_TEST_LIBS)
tests_unit_clr_events_SOURCES = \
	tests/unit/clr_events.c tests/support/fake_runtime.c tests/support/fake_runtime.h
tests_unit_clr_events_LDADD = $(CLR_TEST_LIBS)
tests_unit_clr_events_LDFLAGS = $(FIRST_DEFINITION_WINS)
tests_unit_clr_objects_LDADD = $(CLR_TEST_LIBS)
