libcore_a_SOURCES += \
	src/spool/facts.c src/spool/facts.h
