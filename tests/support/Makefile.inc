libtestsupport_a_SOURCES += tests/support/test.c tests/support/test.h
