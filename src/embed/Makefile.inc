# The number in the soname changes only if a host that was linked before would break.
embedexecdir = $(libdir)
embedexec_PROGRAMS = libgenaware.so.1
libgenaware_so_1_SOURCES = \
	src/embed/object_list.c src/embed/object_list.h \
	src/embed/guard.c src/embed/guard.h \
	src/embed/host.c \
	src/embed/name_table.c src/embed/name_table.h \
	src/embed/modules.c src/embed/modules.h \
	src/embed/sized.h \
	src/embed/walk.c src/embed/walk.h
libgenaware_so_1_LDADD = libcore.a -ldl

# Bound at load and never unloaded, for the same reasons as the hook.
libgenaware_so_1_LDFLAGS = -shared -Wl,-soname,libgenaware.so.1,-z,now,-z,nodelete,-z,defs

include_HEADERS = src/embed/genaware.h
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = genaware.pc
dist_man3_MANS = man/genaware.3

# The name that -lgenaware looks for.
noinst_DATA = libgenaware.so
CLEANFILES += libgenaware.so
libgenaware.so: libgenaware.so.1
	$(AM_V_GEN)ln -sf libgenaware.so.1 $@

install-exec-hook:
	ln -sf libgenaware.so.1 '$(DESTDIR)$(libdir)/libgenaware.so'

uninstall-hook:
	rm -f '$(DESTDIR)$(libdir)/libgenaware.so'
