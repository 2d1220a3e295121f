libanalyze_a_SOURCES += \
	analyze/rules/assemblies.c analyze/rules/assemblies.h \
	analyze/rules/calls.c analyze/rules/calls.h \
	analyze/rules/dotnet.c \
	analyze/rules/dotnet_advice.c \
	analyze/rules/dotnet_framework.c \
	analyze/rules/dotnet_patterns.c \
	analyze/rules/embedded.c \
	analyze/rules/entries.c analyze/rules/entries.h \
	analyze/rules/evidence.c analyze/rules/evidence.h \
	analyze/rules/expected_growth.c analyze/rules/expected_growth.h \
	analyze/rules/general.c \
	analyze/rules/origin.c analyze/rules/origin.h \
	analyze/rules/runtime.h \
	analyze/rules/traits.c analyze/rules/traits.h
