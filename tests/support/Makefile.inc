libtestsupport_a_SOURCES += tests/support/test.c tests/support/test.h
libtestsupport_a_SOURCES += tests/support/random_spool.c tests/support/random_spool.h
libtestsupport_a_SOURCES += \
	tests/support/database.c tests/support/database.h \
	tests/support/dump_fixture.c tests/support/dump_fixture.h \
	tests/support/heap_builder.c tests/support/heap_builder.h \
	tests/support/random_heap.c tests/support/random_heap.h \
	tests/support/scratch.c tests/support/scratch.h
libtestsupport_a_SOURCES += \
	tests/support/foreign_files.h tests/support/foreign_gcdump.c \
	tests/support/foreign_model.c tests/support/foreign_trace.c
libtestsupport_a_SOURCES += tests/support/profile_builder.c tests/support/profile_builder.h
libtestsupport_a_SOURCES += tests/support/census_builder.c tests/support/census_builder.h
libtestsupport_a_SOURCES += \
	tests/support/clr_heap.c tests/support/clr_heap.h \
	tests/support/runtime_events.c tests/support/runtime_events.h
libtestsupport_a_SOURCES += tests/support/assembly_builder.c tests/support/assembly_builder.h
libtestsupport_a_SOURCES += tests/support/analyzed.c tests/support/analyzed.h
libtestsupport_a_SOURCES += tests/support/session.c tests/support/session.h
libtestsupport_a_SOURCES += tests/support/core_builder.c tests/support/core_builder.h
