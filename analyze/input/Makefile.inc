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
	analyze/input/file.c analyze/input/file.h \
	analyze/input/input.c analyze/input/input.h \
	analyze/input/spool.c analyze/input/spool.h \
	analyze/input/spool_links.c analyze/input/spool_links.h \
	analyze/input/spool_members.c analyze/input/spool_members.h \
	analyze/input/spool_objects.c analyze/input/spool_objects.h \
	analyze/input/spool_records.c analyze/input/spool_records.h \
	analyze/input/spool_types.c analyze/input/spool_types.h

check_PROGRAMS += tests/unit/addresses tests/unit/csharp tests/unit/spool
