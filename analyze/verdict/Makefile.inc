libanalyze_a_SOURCES += \
	analyze/verdict/acceptance.c analyze/verdict/acceptance.h \
	analyze/verdict/fleet.c analyze/verdict/fleet.h \
	analyze/verdict/gate.c analyze/verdict/gate.h \
	analyze/verdict/holder.c analyze/verdict/holder.h \
	analyze/verdict/leaks.c analyze/verdict/leaks.h \
	analyze/verdict/parallel.c analyze/verdict/parallel.h \
	analyze/verdict/parts.c analyze/verdict/parts.h \
	analyze/verdict/prominence.c analyze/verdict/prominence.h \
	analyze/verdict/ranking.c analyze/verdict/ranking.h \
	analyze/verdict/symptoms.c analyze/verdict/symptoms.h
