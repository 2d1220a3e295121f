libcore_a_SOURCES += \
	src/sampling/chance.c src/sampling/chance.h \
	src/sampling/encode.c src/sampling/encode.h \
	src/sampling/queue.c src/sampling/queue.h \
	src/sampling/sample.h \
	src/sampling/sample_store.c src/sampling/sample_store.h \
	src/sampling/schedule.c src/sampling/schedule.h \
	src/sampling/set.c src/sampling/set.h \
	src/sampling/stacks.c src/sampling/stacks.h
