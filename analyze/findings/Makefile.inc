libanalyze_a_SOURCES += \
	analyze/findings/analysis.c analyze/findings/analysis.h \
	analyze/findings/async_locals.c analyze/findings/async_locals.h \
	analyze/findings/attribution.c analyze/findings/attribution.h \
	analyze/findings/blame.c analyze/findings/blame.h \
	analyze/findings/chains.c analyze/findings/chains.h \
	analyze/findings/contents.c analyze/findings/contents.h \
	analyze/findings/describe.c analyze/findings/describe.h \
	analyze/findings/evidence.c analyze/findings/evidence.h \
	analyze/findings/finding.c analyze/findings/finding.h \
	analyze/findings/groups.c analyze/findings/groups.h \
	analyze/findings/highlights.c analyze/findings/highlights.h \
	analyze/findings/holders.c analyze/findings/holders.h \
	analyze/findings/labels.c analyze/findings/labels.h \
	analyze/findings/mixtures.c analyze/findings/mixtures.h \
	analyze/findings/native.c analyze/findings/native.h \
	analyze/findings/patterns.c analyze/findings/patterns.h \
	analyze/findings/patterns_framework.c analyze/findings/patterns_framework.h \
	analyze/findings/retainers.c analyze/findings/retainers.h \
	analyze/findings/routes.h \
	analyze/findings/scanned.c analyze/findings/scanned.h \
	analyze/findings/selection.c analyze/findings/selection.h \
	analyze/findings/shares.c analyze/findings/shares.h \
	analyze/findings/sites.c analyze/findings/sites.h \
	analyze/findings/study.h \
	analyze/findings/survivors.c analyze/findings/survivors.h \
	analyze/findings/tally.c analyze/findings/tally.h \
	analyze/findings/trail.c analyze/findings/trail.h \
	analyze/findings/traits.c analyze/findings/traits.h

libtestsupport_a_SOURCES += tests/support/analyzed.c tests/support/analyzed.h

check_PROGRAMS += \
	tests/unit/findings_async_locals \
	tests/unit/findings_chains \
	tests/unit/findings_holders \
	tests/unit/findings_memory \
	tests/unit/findings_mixtures \
	tests/unit/findings_patterns \
	tests/unit/findings_random \
	tests/unit/findings_whole_heap
tests_unit_findings_memory_LDFLAGS = -Wl,--wrap=calloc,--wrap=reallocarray

# Views of a whole heap, of two heaps, and of a series of collections.
libanalyze_a_SOURCES += \
	analyze/findings/dominator_groups.c analyze/findings/dominator_groups.h \
	analyze/findings/trend.c analyze/findings/trend.h

# Samples, and the collector's cost.
libanalyze_a_SOURCES += \
	analyze/findings/cost.c analyze/findings/cost.h \
	analyze/findings/origins.c analyze/findings/origins.h \
	analyze/findings/stack_sums.c analyze/findings/stack_sums.h
