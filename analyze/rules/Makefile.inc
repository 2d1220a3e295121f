libanalyze_a_SOURCES += \
	analyze/rules/assemblies.c analyze/rules/assemblies.h \
	analyze/rules/origin.c analyze/rules/origin.h

check_PROGRAMS += tests/unit/rules
