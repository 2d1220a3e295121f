libanalyze_a_SOURCES += \
	analyze/store/census_file.c analyze/store/census_file.h
