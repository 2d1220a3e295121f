libanalyze_a_SOURCES += \
	analyze/render/chain.c analyze/render/chain.h \
	analyze/render/chart.c analyze/render/chart.h \
	analyze/render/cost.c analyze/render/cost.h \
	analyze/render/diff.c analyze/render/diff.h \
	analyze/render/edges.c \
	analyze/render/escape.c analyze/render/escape.h \
	analyze/render/finding.c analyze/render/finding.h \
	analyze/render/fleet.c \
	analyze/render/folded.c analyze/render/folded.h \
	analyze/render/gate.c analyze/render/gate.h \
	analyze/render/json.c analyze/render/json.h \
	analyze/render/lists.h \
	analyze/render/page.c analyze/render/page.h \
	analyze/render/profile.c analyze/render/profile.h \
	analyze/render/profile_flame.c \
	analyze/render/profile_pprof.c \
	analyze/render/report.c analyze/render/report.h \
	analyze/render/report_json.c \
	analyze/render/results.c analyze/render/results.h \
	analyze/render/sampling.c analyze/render/sampling.h \
	analyze/render/short_name.c analyze/render/short_name.h \
	analyze/render/table.c analyze/render/table.h \
	analyze/render/timeline.c analyze/render/timeline.h \
	analyze/render/timeline_rows.c \
	analyze/render/trend.c \
	analyze/render/types.c \
	analyze/render/variables.c analyze/render/variables.h \
	analyze/render/why.c

libtestsupport_a_SOURCES += tests/support/session.c tests/support/session.h
check_PROGRAMS += tests/unit/render_parts tests/unit/report_queries tests/unit/report_text
check_PROGRAMS += tests/unit/profile_outputs tests/unit/profile_reader
check_PROGRAMS += tests/unit/diff tests/unit/report_views tests/unit/timeline

# The HTML page. A module comes after those that it imports.
page_files = \
	analyze/render/web/page.html \
	analyze/render/web/page.css \
	analyze/render/web/elements.js \
	analyze/render/web/profile.js \
	analyze/render/web/chain.js \
	analyze/render/web/chart.js \
	analyze/render/web/leaks.js \
	analyze/render/web/types.js \
	analyze/render/web/dominators.js \
	analyze/render/web/main.js
libanalyze_a_SOURCES += \
	analyze/render/html.c analyze/render/html.h \
	analyze/render/html_data.c analyze/render/html_data.h \
	analyze/render/html_heap.c \
	analyze/render/html_template.h \
	analyze/render/html_timeline.c
nodist_libanalyze_a_SOURCES = render/html_template.c
render/html_template.c: $(page_files) scripts/embed-page
	$(AM_V_GEN)$(MKDIR_P) render && \
		(cd $(srcdir) && scripts/embed-page $(page_files)) >$@.new && mv $@.new $@
CLEANFILES += render/html_template.c

libanalyze_a_SOURCES += \
	analyze/render/html/leaks.c analyze/render/html/leaks.h \
	analyze/render/json/leaks.c analyze/render/json/leaks.h \
	analyze/render/text/leaks.c analyze/render/text/leaks.h \
	analyze/render/text/verdict.c analyze/render/text/verdict.h
