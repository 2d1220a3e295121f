libcore_a_SOURCES += \
	src/capture/automatic.c src/capture/automatic.h \
	src/capture/child.c src/capture/child.h \
	src/capture/convert.c src/capture/convert.h \
	src/capture/core.c src/capture/core.h \
	src/capture/elf_core.c src/capture/elf_core.h \
	src/capture/flights.c src/capture/flights.h \
	src/capture/headroom.c src/capture/headroom.h \
	src/capture/job.c src/capture/job.h \
	src/capture/job_variable.c src/capture/job_variable.h \
	src/capture/journal.c src/capture/journal.h \
	src/capture/keys.c src/capture/keys.h \
	src/capture/limits.c src/capture/limits.h \
	src/capture/locate.c src/capture/locate.h \
	src/capture/log.h \
	src/capture/mappings.c src/capture/mappings.h \
	src/capture/novelty.c src/capture/novelty.h \
	src/capture/output.c src/capture/output.h \
	src/capture/process.c src/capture/process.h \
	src/capture/request.c src/capture/request.h \
	src/capture/runtime.h \
	src/capture/scribe.c src/capture/scribe.h \
	src/capture/settings.c src/capture/settings.h \
	src/capture/shared_copy.c src/capture/shared_copy.h \
	src/capture/snapshot.c src/capture/snapshot.h \
	src/capture/stack.c src/capture/stack.h \
	src/capture/summary.c src/capture/summary.h \
	src/capture/thread.c src/capture/thread.h \
	src/capture/trigger.c src/capture/trigger.h \
	src/capture/trigger/census_schedule.c src/capture/trigger/census_schedule.h \
	src/capture/trigger/forcing.c src/capture/trigger/forcing.h \
	src/capture/watch.c src/capture/watch.h

# The installed layout as relative paths, so that the tree can be moved.
hookdir = $(pkglibdir)
BUILT_SOURCES += capture/install_paths.h
CLEANFILES += capture/install_paths.h
# Checked on every run, because `make install libdir=...` changes the layout too.
.PHONY: check-layout
capture/install_paths.h: check-layout
	@paths=$$(printf '#define GA_%s "%s"\n' \
		PROGRAM_TO_HOOK "$$(realpath -ms --relative-to='$(bindir)' '$(hookdir)')" \
		LIBRARY_TO_PROGRAM "$$(realpath -ms --relative-to='$(libdir)' '$(bindir)')" \
		HOOK_TO_PROGRAM "$$(realpath -ms --relative-to='$(hookdir)' '$(bindir)')") && \
	if test "$$paths" != "$$(cat $@ 2>/dev/null)"; then $(MKDIR_P) capture && echo "$$paths" >$@; fi

check_PROGRAMS += tests/unit/trigger
check_PROGRAMS += tests/unit/headroom
check_PROGRAMS += tests/unit/census_schedule
