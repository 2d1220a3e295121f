bin_PROGRAMS += genaware
genaware_SOURCES = analyze/cli/main.c
genaware_LDADD = $(PROGRAM_LIBS)

# One file for each command.
libanalyze_a_SOURCES += \
	analyze/cli/census.c analyze/cli/census.h \
	analyze/cli/check.c \
	analyze/cli/diff.c \
	analyze/cli/edges.c \
	analyze/cli/env.c \
	analyze/cli/help.c analyze/cli/help.h \
	analyze/cli/import.c analyze/cli/import.h \
	analyze/cli/profile.c \
	analyze/cli/report.c \
	analyze/cli/run.c \
	analyze/cli/save.c analyze/cli/save.h \
	analyze/cli/sql.c \
	analyze/cli/timeline.c \
	analyze/cli/types.c \
	analyze/cli/why.c

# What the commands share.
libanalyze_a_SOURCES += \
	analyze/cli/arguments.c \
	analyze/cli/command.h \
	analyze/cli/commands.c \
	analyze/cli/leaks.c \
	analyze/cli/losses.c analyze/cli/losses.h \
	analyze/cli/progress.c analyze/cli/progress.h \
	analyze/cli/output.c analyze/cli/output.h

# Starting a program with the hook.
libanalyze_a_SOURCES += \
	analyze/cli/builtin.c analyze/cli/builtin.h \
	analyze/cli/child.c analyze/cli/child.h \
	analyze/cli/converter.c analyze/cli/converter.h \
	analyze/cli/outcome.c analyze/cli/outcome.h \
	analyze/cli/setup.c analyze/cli/setup.h

dist_man_MANS = man/genaware.1 man/genaware.5

# Working with a running process.
libanalyze_a_SOURCES += \
	analyze/cli/attach.c \
	analyze/cli/ps.c \
	analyze/cli/snapshot.c \
	analyze/cli/verdict.c analyze/cli/verdict.h \
	analyze/cli/visit.c analyze/cli/visit.h \
	analyze/cli/visit_files.c
