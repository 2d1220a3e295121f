libanalyze_a_SOURCES += \
	analyze/render/chain.c analyze/render/chain.h \
	analyze/render/chart.c analyze/render/chart.h \
	analyze/render/edges.c \
	analyze/render/escape.c analyze/render/escape.h \
	analyze/render/finding.c analyze/render/finding.h \
	analyze/render/fleet.c \
	analyze/render/gate.c analyze/render/gate.h \
	analyze/render/json.c analyze/render/json.h \
	analyze/render/lists.h \
	analyze/render/page.c analyze/render/page.h \
	analyze/render/report.c analyze/render/report.h \
	analyze/render/report_json.c \
	analyze/render/results.c analyze/render/results.h \
	analyze/render/short_name.c analyze/render/short_name.h \
	analyze/render/table.c analyze/render/table.h \
	analyze/render/timeline.c analyze/render/timeline.h \
	analyze/render/trend.c \
	analyze/render/types.c \
	analyze/render/variables.c analyze/render/variables.h \
	analyze/render/why.c

libtestsupport_a_SOURCES += tests/support/session.c tests/support/session.h
check_PROGRAMS += tests/unit/render_parts tests/unit/report_queries tests/unit/report_text
