libanalyze_a_SOURCES += \
	analyze/dump/schema.c analyze/dump/schema.h \
	analyze/dump/write.h

# Reading.
