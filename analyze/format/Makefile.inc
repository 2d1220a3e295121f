libanalyze_a_SOURCES += \
	analyze/format/dump.h \
	analyze/format/escape.c analyze/format/escape.h \
	analyze/format/json.c analyze/format/json.h
