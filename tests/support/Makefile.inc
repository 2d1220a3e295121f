libtestsupport_a_SOURCES += tests/support/test.c tests/support/test.h
libtestsupport_a_SOURCES += \
	tests/support/heap_builder.c tests/support/heap_builder.h \
	tests/support/random_heap.c tests/support/random_heap.h
