libanalyze_a_SOURCES += \
	analyze/input/addresses.c analyze/input/addresses.h \
	analyze/input/csharp.c analyze/input/csharp.h \
	analyze/input/dwarf_entry.c analyze/input/dwarf_entry.h \
	analyze/input/dwarf_file.c analyze/input/dwarf_file.h \
	analyze/input/dwarf_index.c analyze/input/dwarf_index.h \
	analyze/input/dwarf_labels.c analyze/input/dwarf_labels.h \
	analyze/input/dwarf_modules.c analyze/input/dwarf_modules.h \
	analyze/input/dwarf_names.c analyze/input/dwarf_names.h \
	analyze/input/dwarf_path.c analyze/input/dwarf_path.h \
	analyze/input/dwarf_types.c analyze/input/dwarf_types.h \
	analyze/input/encoding.c analyze/input/encoding.h \
	analyze/input/file.c analyze/input/file.h \
	analyze/input/input.c analyze/input/input.h \
	analyze/input/local_names.c analyze/input/local_names.h \
	analyze/input/pdb.c analyze/input/pdb.h \
	analyze/input/profile.c analyze/input/profile.h \
	analyze/input/spool.c analyze/input/spool.h \
	analyze/input/spool_links.c analyze/input/spool_links.h \
	analyze/input/spool_members.c analyze/input/spool_members.h \
	analyze/input/spool_objects.c analyze/input/spool_objects.h \
	analyze/input/spool_records.c analyze/input/spool_records.h \
	analyze/input/spool_samples.c analyze/input/spool_samples.h \
	analyze/input/spool_types.c analyze/input/spool_types.h

# The files of other tools.
libanalyze_a_SOURCES += \
	analyze/input/foreign_heap.c analyze/input/foreign_heap.h \
	analyze/input/foreign_names.c analyze/input/foreign_names.h \
	analyze/input/foreign_roots.c analyze/input/foreign_roots.h \
	analyze/input/foreign_statics.c analyze/input/foreign_statics.h \
	analyze/input/foreign_text.c analyze/input/foreign_text.h \
	analyze/input/foreign_types.c analyze/input/foreign_types.h \
	analyze/input/gcdump.c analyze/input/gcdump.h \
	analyze/input/gcdump_nodes.c analyze/input/gcdump_nodes.h \
	analyze/input/gcdump_records.c analyze/input/gcdump_records.h \
	analyze/input/gcdump_roots.c analyze/input/gcdump_roots.h \
	analyze/input/kind.c analyze/input/kind.h \
	analyze/input/nettrace.c analyze/input/nettrace.h \
	analyze/input/nettrace_blocks.c analyze/input/nettrace_blocks.h \
	analyze/input/nettrace_collections.c analyze/input/nettrace_collections.h \
	analyze/input/nettrace_events.c analyze/input/nettrace_events.h \
	analyze/input/nettrace_lists.c analyze/input/nettrace_lists.h \
	analyze/input/nettrace_objects.c analyze/input/nettrace_objects.h \
	analyze/input/nettrace_processes.c analyze/input/nettrace_processes.h \
	analyze/input/nettrace_roots.c analyze/input/nettrace_roots.h \
	analyze/input/nettrace_types.c analyze/input/nettrace_types.h \
	analyze/input/nettrace_walks.c analyze/input/nettrace_walks.h \
	analyze/input/nettrace_words.c analyze/input/nettrace_words.h

check_PROGRAMS += tests/unit/addresses tests/unit/csharp tests/unit/spool
check_PROGRAMS += tests/unit/foreign tests/unit/local_names
