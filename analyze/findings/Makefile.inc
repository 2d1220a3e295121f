libanalyze_a_SOURCES += \
	analyze/findings/analysis.h \
	analyze/findings/finding.c analyze/findings/finding.h
