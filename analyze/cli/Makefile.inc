bin_PROGRAMS += genaware
genaware_SOURCES = analyze/cli/main.c
genaware_LDADD = $(PROGRAM_LIBS)

libanalyze_a_SOURCES += \
	analyze/cli/arguments.c \
	analyze/cli/command.h \
	analyze/cli/commands.c \
	analyze/cli/conversion.c analyze/cli/conversion.h \
	analyze/cli/examples.c analyze/cli/examples.h \
	analyze/cli/lines.c analyze/cli/lines.h \
	analyze/cli/main.c \
	analyze/cli/operand.c analyze/cli/operand.h \
	analyze/cli/output.c analyze/cli/output.h \
	analyze/cli/progress.c analyze/cli/progress.h \
	analyze/cli/save.c analyze/cli/save.h \
	analyze/cli/server.c analyze/cli/server.h \
	analyze/cli/subject.c analyze/cli/subject.h \
	analyze/cli/verdict.c analyze/cli/verdict.h \
	analyze/cli/capturing/attach_client.c analyze/cli/capturing/attach_client.h \
	analyze/cli/capturing/attach_files.c \
	analyze/cli/capturing/builtin.c analyze/cli/capturing/builtin.h \
	analyze/cli/capturing/census.c analyze/cli/capturing/census.h \
	analyze/cli/capturing/child.c analyze/cli/capturing/child.h \
	analyze/cli/capturing/converter.c analyze/cli/capturing/converter.h \
	analyze/cli/capturing/outcome.c analyze/cli/capturing/outcome.h \
	analyze/cli/capturing/setup.c analyze/cli/capturing/setup.h \
	analyze/cli/commands/attach.c \
	analyze/cli/commands/check.c \
	analyze/cli/commands/diff.c \
	analyze/cli/commands/edges.c \
	analyze/cli/commands/env.c \
	analyze/cli/commands/help.c analyze/cli/commands/help.h \
	analyze/cli/commands/import.c analyze/cli/commands/import.h \
	analyze/cli/commands/inspect.c \
	analyze/cli/commands/leaks.c \
	analyze/cli/commands/memory.c \
	analyze/cli/commands/metrics.c \
	analyze/cli/commands/profile.c \
	analyze/cli/commands/ps.c \
	analyze/cli/commands/redact.c \
	analyze/cli/commands/report.c \
	analyze/cli/commands/run.c \
	analyze/cli/commands/snapshot.c \
	analyze/cli/commands/sql.c \
	analyze/cli/commands/timeline.c \
	analyze/cli/commands/types.c \
	analyze/cli/commands/why.c

dist_man_MANS = man/genaware.1 man/genaware.5
