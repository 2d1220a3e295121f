libanalyze_a_SOURCES += \
	analyze/render/escape.c analyze/render/escape.h \
	analyze/render/page.c analyze/render/page.h
