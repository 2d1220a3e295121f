libanalyze_a_SOURCES += \
	analyze/dump/btree.c analyze/dump/btree.h \
	analyze/dump/convert.c analyze/dump/convert.h \
	analyze/dump/crossings.c analyze/dump/crossings.h \
	analyze/dump/declarations.c analyze/dump/declarations.h \
	analyze/dump/draft.c analyze/dump/draft.h \
	analyze/dump/draft_vfs.c analyze/dump/draft_vfs.h \
	analyze/dump/finding_tables.c analyze/dump/finding_tables.h \
	analyze/dump/heap_tables.c analyze/dump/heap_tables.h \
	analyze/dump/inserter.c analyze/dump/inserter.h \
	analyze/dump/large_tables.c analyze/dump/large_tables.h \
	analyze/dump/name_list.c analyze/dump/name_list.h \
	analyze/dump/pager.c analyze/dump/pager.h \
	analyze/dump/profile_tables.c analyze/dump/profile_tables.h \
	analyze/dump/schema.c analyze/dump/schema.h \
	analyze/dump/stored.h \
	analyze/dump/type_sums.c analyze/dump/type_sums.h \
	analyze/dump/write.c analyze/dump/write.h

check_PROGRAMS += \
	tests/unit/dump_btree tests/unit/dump_file tests/unit/dump_oracle tests/unit/dump_tables
tests_unit_dump_file_LDFLAGS = \
	-Wl,--wrap=openat,--wrap=renameat2,--wrap=link,--wrap=pwrite,--wrap=fsync \
	-Wl,--wrap=malloc,--wrap=calloc,--wrap=reallocarray

# Reading.
libanalyze_a_SOURCES += \
	analyze/dump/chain_tree.c analyze/dump/chain_tree.h \
	analyze/dump/allocators.c analyze/dump/allocators.h \
	analyze/dump/diff.c analyze/dump/diff.h \
	analyze/dump/edge_list.c analyze/dump/edge_list.h \
	analyze/dump/fleet.c analyze/dump/fleet.h \
	analyze/dump/fold.c analyze/dump/fold.h \
	analyze/dump/folder.c analyze/dump/folder.h \
	analyze/dump/open.c analyze/dump/open.h \
	analyze/dump/overview.c analyze/dump/overview.h \
	analyze/dump/ownership.c analyze/dump/ownership.h \
	analyze/dump/profile.c analyze/dump/profile.h \
	analyze/dump/query.c analyze/dump/query.h \
	analyze/dump/report.c analyze/dump/report.h \
	analyze/dump/rows.c analyze/dump/rows.h \
	analyze/dump/timeline.c analyze/dump/timeline.h \
	analyze/dump/type_list.c analyze/dump/type_list.h \
	analyze/dump/type_search.c analyze/dump/type_search.h \
	analyze/dump/why.c analyze/dump/why.h
