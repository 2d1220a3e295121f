libcore_a_SOURCES += \
	src/base/array.c src/base/array.h \
	src/base/clock.h \
	src/base/error.c src/base/error.h \
	src/base/files.c src/base/files.h \
	src/base/map.c src/base/map.h \
	src/base/names.c src/base/names.h \
	src/base/numbers.h \
	src/base/pages.c src/base/pages.h \
	src/base/peek.c src/base/peek.h \
	src/base/reader.c src/base/reader.h \
	src/base/spelling.c src/base/spelling.h \
	src/base/text.c src/base/text.h \
	src/base/unicode.c src/base/unicode.h \
	src/base/units.c src/base/units.h \
	src/base/units_parse.c
