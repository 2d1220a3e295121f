libanalyze_a_SOURCES += \
	analyze/query/census_file.c analyze/query/census_file.h \
	analyze/query/processes.c analyze/query/processes.h
