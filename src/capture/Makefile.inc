libcore_a_SOURCES += \
	src/capture/journal.c src/capture/journal.h \
	src/capture/locate.c src/capture/locate.h \
	src/capture/settings.c src/capture/settings.h \
	src/capture/summary.c src/capture/summary.h

# The installed layout as relative paths, so that the tree can be moved.
hookdir = $(pkglibdir)
BUILT_SOURCES += capture/install_paths.h
CLEANFILES += capture/install_paths.h
capture/install_paths.h: Makefile
	$(AM_V_GEN)$(MKDIR_P) capture && printf '#define GA_%s "%s"\n' \
		PROGRAM_TO_HOOK "$$(realpath -ms --relative-to='$(bindir)' '$(hookdir)')" \
		HOOK_TO_PROGRAM "$$(realpath -ms --relative-to='$(hookdir)' '$(bindir)')" >$@
