# Completion, the tarballs, the .NET tool and the Debian packages: docs/install.md.

bashcompletiondir = $(datadir)/bash-completion/completions
zshcompletiondir = $(datadir)/zsh/site-functions
bashcompletion_DATA = packaging/genaware
zshcompletion_DATA = packaging/_genaware
CLEANFILES += $(bashcompletion_DATA) $(zshcompletion_DATA)

noinst_PROGRAMS += packaging/completion
packaging_completion_LDADD = $(PROGRAM_LIBS)

packaging/genaware: packaging/completion$(EXEEXT) packaging/completion.bash
	$(AM_V_GEN){ cat $(srcdir)/packaging/completion.bash && packaging/completion bash; } >$@.new && \
		mv $@.new $@

packaging/_genaware: packaging/completion$(EXEEXT)
	$(AM_V_GEN)packaging/completion zsh >$@.new && mv $@.new $@

# The source tarball has every file that git tracks, and their list, so that it can make itself.
dist-hook:
	if test -f $(srcdir)/MANIFEST; then cat $(srcdir)/MANIFEST; \
	else git -C $(srcdir) ls-files; fi >$(distdir)/MANIFEST
	test -s $(distdir)/MANIFEST
	tar -cf $(distdir)/files.tar -C $(srcdir) --verbatim-files-from -T - <$(distdir)/MANIFEST
	cd $(distdir) && chmod -R u+w . && tar -xf files.tar --no-same-owner && rm files.tar

# The program of the relocatable tarball. Unlike a RUNPATH, an RPATH also serves the libraries that
# its libraries need, so those are shipped unmodified.
bundleddir = $(pkglibdir)/bundled
EXTRA_PROGRAMS += packaging/relocatable
packaging_relocatable_SOURCES = $(genaware_SOURCES)
packaging_relocatable_LDADD = $(PROGRAM_LIBS)
packaging_relocatable_LDFLAGS = -Wl,--disable-new-dtags \
	-Wl,-rpath,'$$ORIGIN'/"$$(realpath -ms --relative-to='$(bindir)' '$(bundleddir)')"

TARBALL = $(distdir)-linux-$(host_cpu).tar.gz
CLEANFILES += packaging/relocatable $(TARBALL)

.PHONY: tarball deb
tarball: all
	$(MAKE) $(AM_MAKEFLAGS) packaging/relocatable$(EXEEXT)
	rm -rf packaging/stage
	$(MAKE) $(AM_MAKEFLAGS) install DESTDIR='$(abs_builddir)/packaging/stage'
	$(INSTALL_PROGRAM) packaging/relocatable 'packaging/stage$(bindir)/genaware'
	$(INSTALL_DATA) -D -t 'packaging/stage$(docdir)' $(srcdir)/LICENSE
	prefix='$(prefix)' bindir='$(bindir)' bundleddir='$(bundleddir)' docdir='$(docdir)' \
		pkgconfigdir='$(pkgconfigdir)' $(srcdir)/packaging/bundle packaging/stage $(distdir) $(TARBALL)
	rm -rf packaging/stage

# Built from the source tarball, with Debian's flags and none of this make's.
deb: dist
	rm -rf deb
	$(MKDIR_P) deb
	tar -xzf $(distdir).tar.gz -C deb
	cd deb/$(distdir) && env -u MAKEFLAGS -u MFLAGS -u MAKELEVEL dpkg-buildpackage --no-sign
	rm -rf deb/$(distdir)

# Portable binaries for every platform, or for those in PLATFORMS, and the long tests of them.
.PHONY: packages musl machines
packages:
	$(srcdir)/scripts/packages --build $(abs_builddir) $(PLATFORMS)

musl machines:
	GA_TEST_BUILD=$(abs_builddir) $(srcdir)/scripts/check $@

clean-local:
	rm -rf deb packages portable packaging/stage
