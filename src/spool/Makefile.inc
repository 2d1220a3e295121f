libcore_a_SOURCES += \
	src/spool/accounts.c src/spool/accounts.h \
	src/spool/facts.c src/spool/facts.h \
	src/spool/format.h \
	src/spool/history.c src/spool/history.h \
	src/spool/profile.h \
	src/spool/writer.c src/spool/writer.h
