libanalyze_a_SOURCES += \
	analyze/rules/assemblies.c analyze/rules/assemblies.h \
	analyze/rules/expected_growth.c analyze/rules/expected_growth.h \
	analyze/rules/origin.c analyze/rules/origin.h
