libanalyze_a_SOURCES += \
	analyze/store/atomic_file.c analyze/store/atomic_file.h \
	analyze/store/census_file.c analyze/store/census_file.h \
	analyze/store/content_tables.c analyze/store/content_tables.h \
	analyze/store/finding_tables.c analyze/store/finding_tables.h \
	analyze/store/heap_tables.c analyze/store/heap_tables.h \
	analyze/store/large_tables.c analyze/store/large_tables.h \
	analyze/store/line_table.c analyze/store/line_table.h \
	analyze/store/profile_tables.c analyze/store/profile_tables.h \
	analyze/store/redact.c analyze/store/redact.h \
	analyze/store/schema.c analyze/store/schema.h \
	analyze/store/stored.h \
	analyze/store/summary.c analyze/store/summary.h \
	analyze/store/task.c analyze/store/task.h \
	analyze/store/write.c analyze/store/write.h \
	analyze/store/sqlite/atomic_file_vfs.c analyze/store/sqlite/atomic_file_vfs.h \
	analyze/store/sqlite/btree.c analyze/store/sqlite/btree.h \
	analyze/store/sqlite/inserter.c analyze/store/sqlite/inserter.h \
	analyze/store/sqlite/pager.c analyze/store/sqlite/pager.h \
	analyze/store/sqlite/record.h
