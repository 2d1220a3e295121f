libanalyze_a_SOURCES += \
	analyze/render/folded.c analyze/render/folded.h \
	analyze/render/heap_pprof.c analyze/render/heap_pprof.h \
	analyze/render/metrics.c analyze/render/metrics.h \
	analyze/render/pprof.c analyze/render/pprof.h \
	analyze/render/profile_flame.c \
	analyze/render/profile_pprof.c \
	analyze/render/results.c analyze/render/results.h \
	analyze/render/short_name.c analyze/render/short_name.h \
	analyze/render/timeline_rows.c \
	analyze/render/variables.c analyze/render/variables.h \
	analyze/render/ci/alerts.c analyze/render/ci/alerts.h \
	analyze/render/ci/annotations.c analyze/render/ci/annotations.h \
	analyze/render/ci/sarif.c analyze/render/ci/sarif.h \
	analyze/render/html/data.c analyze/render/html/data.h \
	analyze/render/html/heap.c \
	analyze/render/html/html.c analyze/render/html/html.h \
	analyze/render/html/leaks.c analyze/render/html/leaks.h \
	analyze/render/html/memory.c analyze/render/html/memory.h \
	analyze/render/html/template.h \
	analyze/render/html/timeline.c \
	analyze/render/json/inspection.c analyze/render/json/inspection.h \
	analyze/render/json/json.c analyze/render/json/json.h \
	analyze/render/json/leaks.c analyze/render/json/leaks.h \
	analyze/render/json/memory.c analyze/render/json/memory.h \
	analyze/render/json/report.c \
	analyze/render/text/chain.c analyze/render/text/chain.h \
	analyze/render/text/chart.c analyze/render/text/chart.h \
	analyze/render/text/cost.c analyze/render/text/cost.h \
	analyze/render/text/diff.c analyze/render/text/diff.h \
	analyze/render/text/edges.c \
	analyze/render/text/finding.c analyze/render/text/finding.h \
	analyze/render/text/gate.c analyze/render/text/gate.h \
	analyze/render/text/inspection.c analyze/render/text/inspection.h \
	analyze/render/text/leaks.c analyze/render/text/leaks.h \
	analyze/render/text/lines.c analyze/render/text/lines.h \
	analyze/render/text/lists.h \
	analyze/render/text/memory.c analyze/render/text/memory.h \
	analyze/render/text/page.c analyze/render/text/page.h \
	analyze/render/text/profile.c analyze/render/text/profile.h \
	analyze/render/text/report.c analyze/render/text/report.h \
	analyze/render/text/report_set.c \
	analyze/render/text/sampling.c analyze/render/text/sampling.h \
	analyze/render/text/symptoms.c analyze/render/text/symptoms.h \
	analyze/render/text/table.c analyze/render/text/table.h \
	analyze/render/text/timeline.c analyze/render/text/timeline.h \
	analyze/render/text/trend.c \
	analyze/render/text/types.c \
	analyze/render/text/values.c analyze/render/text/values.h \
	analyze/render/text/verdict.c analyze/render/text/verdict.h \
	analyze/render/text/why.c

# The HTML page. A module comes after those that it imports.
page_files = \
	analyze/render/html/web/page.html \
	analyze/render/html/web/page.css \
	analyze/render/html/web/elements.js \
	analyze/render/html/web/address.js \
	analyze/render/html/web/plot.js \
	analyze/render/html/web/profile.js \
	analyze/render/html/web/chain.js \
	analyze/render/html/web/chart.js \
	analyze/render/html/web/leaks.js \
	analyze/render/html/web/memory.js \
	analyze/render/html/web/types.js \
	analyze/render/html/web/dominators.js \
	analyze/render/html/web/main.js
nodist_libanalyze_a_SOURCES = render/html/template.c
render/html/template.c: $(page_files) scripts/embed-page
	$(AM_V_GEN)$(MKDIR_P) render/html && \
		(cd $(srcdir) && scripts/embed-page $(page_files)) >$@.new && mv $@.new $@
CLEANFILES += render/html/template.c
