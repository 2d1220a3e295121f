libanalyze_a_SOURCES += \
	analyze/process/diagnostics.c analyze/process/diagnostics.h \
	analyze/process/installation.c analyze/process/installation.h \
	analyze/process/interrupts.c analyze/process/interrupts.h \
	analyze/process/platform.c analyze/process/platform.h \
	analyze/process/staging.c analyze/process/staging.h \
	analyze/process/target.c analyze/process/target.h
