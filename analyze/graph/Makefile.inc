libanalyze_a_SOURCES += \
	analyze/graph/dominators.h \
	analyze/graph/heap.c analyze/graph/heap.h \
	analyze/graph/paths.h
