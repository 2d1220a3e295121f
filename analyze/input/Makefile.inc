libanalyze_a_SOURCES += \
	analyze/input/addresses.c analyze/input/addresses.h \
	analyze/input/csharp.c analyze/input/csharp.h \
	analyze/input/file.c analyze/input/file.h \
	analyze/input/input.c analyze/input/input.h \
	analyze/input/spool.c analyze/input/spool.h \
	analyze/input/spool_links.c analyze/input/spool_links.h \
	analyze/input/spool_members.c analyze/input/spool_members.h \
	analyze/input/spool_objects.c analyze/input/spool_objects.h \
	analyze/input/spool_records.c analyze/input/spool_records.h \
	analyze/input/spool_types.c analyze/input/spool_types.h
