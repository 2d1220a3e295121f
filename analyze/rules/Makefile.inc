libanalyze_a_SOURCES += \
	analyze/rules/assemblies.c analyze/rules/assemblies.h \
	analyze/rules/origin.c analyze/rules/origin.h \
	analyze/rules/expected_growth.c analyze/rules/expected_growth.h

check_PROGRAMS += tests/unit/rules
