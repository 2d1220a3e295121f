# The folders mirror the layers of src/ and analyze/.
check_PROGRAMS += \
	tests/unit/analysis/async_locals \
	tests/unit/analysis/chains \
	tests/unit/analysis/diff \
	tests/unit/analysis/growth \
	tests/unit/analysis/holders \
	tests/unit/analysis/mixtures \
	tests/unit/analysis/out_of_memory \
	tests/unit/analysis/random \
	tests/unit/analysis/whole_heap \
	tests/unit/base/base \
	tests/unit/capture/census_schedule \
	tests/unit/capture/headroom \
	tests/unit/capture/malloc_heaps \
	tests/unit/capture/trigger \
	tests/unit/clr/events \
	tests/unit/clr/timings \
	tests/unit/dotnet/contract \
	tests/unit/dotnet/objects \
	tests/unit/embed/object_list \
	tests/unit/graph/addresses \
	tests/unit/graph/graph \
	tests/unit/graph/narrow \
	tests/unit/input/assembly \
	tests/unit/input/core \
	tests/unit/input/csharp \
	tests/unit/input/foreign \
	tests/unit/input/profile_reader \
	tests/unit/input/spool \
	tests/unit/query/queries \
	tests/unit/query/timeline \
	tests/unit/render/parts \
	tests/unit/render/profile \
	tests/unit/render/text \
	tests/unit/render/views \
	tests/unit/rules/patterns \
	tests/unit/rules/rules \
	tests/unit/sampling/sampling \
	tests/unit/spool/history \
	tests/unit/store/btree \
	tests/unit/store/file \
	tests/unit/store/jobs \
	tests/unit/store/oracle \
	tests/unit/store/summary \
	tests/unit/store/tables \
	tests/unit/verdict/fleet \
	tests/unit/verdict/leaks

tests_unit_store_file_LDFLAGS = \
	-Wl,--wrap=openat,--wrap=renameat2,--wrap=link,--wrap=pwrite,--wrap=fsync \
	-Wl,--wrap=malloc,--wrap=calloc,--wrap=reallocarray
tests_unit_analysis_out_of_memory_LDFLAGS = -Wl,--wrap=calloc,--wrap=reallocarray
tests_unit_clr_events_SOURCES = \
	tests/unit/clr/events.c tests/support/fake_runtime.c tests/support/fake_runtime.h
tests_unit_clr_events_LDADD = $(CLR_TEST_LIBS)
tests_unit_clr_events_LDFLAGS = $(FIRST_DEFINITION_WINS)
tests_unit_clr_timings_LDADD = $(CLR_TEST_LIBS)
tests_unit_embed_object_list_SOURCES = tests/unit/embed/object_list.c src/embed/object_list.c
