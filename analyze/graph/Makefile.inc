libanalyze_a_SOURCES += \
	analyze/graph/accounts.c analyze/graph/accounts.h \
	analyze/graph/addresses.c analyze/graph/addresses.h \
	analyze/graph/column.c analyze/graph/column.h \
	analyze/graph/dominators.c analyze/graph/dominators.h \
	analyze/graph/heap.c analyze/graph/heap.h \
	analyze/graph/inbound.c analyze/graph/inbound.h \
	analyze/graph/lines.c analyze/graph/lines.h \
	analyze/graph/link.h \
	analyze/graph/narrow.c analyze/graph/narrow.h \
	analyze/graph/paths.c analyze/graph/paths.h \
	analyze/graph/primitive.c analyze/graph/primitive.h \
	analyze/graph/profile.c analyze/graph/profile.h \
	analyze/graph/values.c analyze/graph/values.h \
	analyze/graph/warning.h
