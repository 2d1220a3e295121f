# A host that is built here finds the library in the build folder.
HOST_FLAGS = -Wl,-rpath,'$(abs_builddir)'
noinst_PROGRAMS += \
	samples/collector/leak-callback samples/collector/leak-field samples/collector/leak-global

COLLECTOR = \
	samples/collector/gc.c samples/collector/gc.h samples/collector/heap.h \
	samples/collector/server.c samples/collector/server.h \
	samples/collector/watch.c
samples_collector_leak_callback_SOURCES = samples/collector/leak-callback.c $(COLLECTOR)
samples_collector_leak_field_SOURCES = samples/collector/leak-field.c $(COLLECTOR)
samples_collector_leak_global_SOURCES = samples/collector/leak-global.c $(COLLECTOR)
samples_collector_leak_callback_LDADD = libgenaware.so.1
samples_collector_leak_callback_LDFLAGS = $(HOST_FLAGS)
samples_collector_leak_field_LDADD = libgenaware.so.1
samples_collector_leak_field_LDFLAGS = $(HOST_FLAGS)
samples_collector_leak_global_LDADD = libgenaware.so.1
samples_collector_leak_global_LDFLAGS = $(HOST_FLAGS)
