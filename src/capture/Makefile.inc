libcore_a_SOURCES += \
	src/capture/capture_queue.c src/capture/capture_queue.h \
	src/capture/journal.c src/capture/journal.h \
	src/capture/keys.c src/capture/keys.h \
	src/capture/locate.c src/capture/locate.h \
	src/capture/mappings.c src/capture/mappings.h \
	src/capture/output.c src/capture/output.h \
	src/capture/process.c src/capture/process.h \
	src/capture/request.c src/capture/request.h \
	src/capture/runtime.h \
	src/capture/settings.c src/capture/settings.h \
	src/capture/thread.c src/capture/thread.h \
	src/capture/watch.c src/capture/watch.h \
	src/capture/clone/child.c src/capture/clone/child.h \
	src/capture/clone/convert.c src/capture/clone/convert.h \
	src/capture/clone/headroom.c src/capture/clone/headroom.h \
	src/capture/clone/job.c src/capture/clone/job.h \
	src/capture/clone/job_variable.c src/capture/clone/job_variable.h \
	src/capture/clone/limits.c src/capture/clone/limits.h \
	src/capture/clone/snapshot.c src/capture/clone/snapshot.h \
	src/capture/core/core.c src/capture/core/core.h \
	src/capture/core/elf_core.c src/capture/core/elf_core.h \
	src/capture/core/shared_copy.c src/capture/core/shared_copy.h \
	src/capture/history/history_writer.c src/capture/history/history_writer.h \
	src/capture/history/log.h \
	src/capture/history/summary.c src/capture/history/summary.h \
	src/capture/memory/malloc_heaps.c src/capture/memory/malloc_heaps.h \
	src/capture/memory/resident.c src/capture/memory/resident.h \
	src/capture/trigger/automatic.c src/capture/trigger/automatic.h \
	src/capture/trigger/census_schedule.c src/capture/trigger/census_schedule.h \
	src/capture/trigger/forcing.c src/capture/trigger/forcing.h \
	src/capture/trigger/newly_kept.c src/capture/trigger/newly_kept.h \
	src/capture/trigger/pauses.c src/capture/trigger/pauses.h \
	src/capture/trigger/trigger.c src/capture/trigger/trigger.h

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
