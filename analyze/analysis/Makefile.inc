libanalyze_a_SOURCES += \
	analyze/analysis/analysis.c analyze/analysis/analysis.h \
	analyze/analysis/analysis_context.h \
	analyze/analysis/examples.h \
	analyze/analysis/finding.c analyze/analysis/finding.h \
	analyze/analysis/tally.c analyze/analysis/tally.h \
	analyze/analysis/chains/async_locals.c analyze/analysis/chains/async_locals.h \
	analyze/analysis/chains/chain_builder.c analyze/analysis/chains/chain_builder.h \
	analyze/analysis/chains/chain_tree.c analyze/analysis/chains/chain_tree.h \
	analyze/analysis/chains/chains.c analyze/analysis/chains/chains.h \
	analyze/analysis/chains/fold.c analyze/analysis/chains/fold.h \
	analyze/analysis/chains/groups.c analyze/analysis/chains/groups.h \
	analyze/analysis/chains/retention_paths.h \
	analyze/analysis/chains/search.c analyze/analysis/chains/search.h \
	analyze/analysis/holders/attribution.c analyze/analysis/holders/attribution.h \
	analyze/analysis/holders/blame.c analyze/analysis/holders/blame.h \
	analyze/analysis/holders/headlines.c analyze/analysis/holders/headlines.h \
	analyze/analysis/holders/holder_paths.c analyze/analysis/holders/holder_paths.h \
	analyze/analysis/holders/holder_sets.c analyze/analysis/holders/holder_sets.h \
	analyze/analysis/holders/holders.c analyze/analysis/holders/holders.h \
	analyze/analysis/holders/mixtures.c analyze/analysis/holders/mixtures.h \
	analyze/analysis/holders/retainers.c analyze/analysis/holders/retainers.h \
	analyze/analysis/holders/shares.c analyze/analysis/holders/shares.h \
	analyze/analysis/holders/starts.c analyze/analysis/holders/starts.h \
	analyze/analysis/holders/survivors.c analyze/analysis/holders/survivors.h \
	analyze/analysis/memory/accounting.c analyze/analysis/memory/accounting.h \
	analyze/analysis/samples/origins.c analyze/analysis/samples/origins.h \
	analyze/analysis/samples/selection.c analyze/analysis/samples/selection.h \
	analyze/analysis/samples/stack_sums.c analyze/analysis/samples/stack_sums.h \
	analyze/analysis/summaries/census.c analyze/analysis/summaries/census.h \
	analyze/analysis/summaries/contents.c analyze/analysis/summaries/contents.h \
	analyze/analysis/summaries/crossings.c analyze/analysis/summaries/crossings.h \
	analyze/analysis/summaries/describe.c analyze/analysis/summaries/describe.h \
	analyze/analysis/summaries/dominator_groups.c analyze/analysis/summaries/dominator_groups.h \
	analyze/analysis/summaries/highlights.c analyze/analysis/summaries/highlights.h \
	analyze/analysis/summaries/largest.c analyze/analysis/summaries/largest.h \
	analyze/analysis/summaries/scanned.c analyze/analysis/summaries/scanned.h \
	analyze/analysis/summaries/type_sums.c analyze/analysis/summaries/type_sums.h \
	analyze/analysis/trends/comparison.c analyze/analysis/trends/comparison.h \
	analyze/analysis/trends/cost.c analyze/analysis/trends/cost.h \
	analyze/analysis/trends/growth.c analyze/analysis/trends/growth.h \
	analyze/analysis/trends/holder_series.c analyze/analysis/trends/holder_series.h \
	analyze/analysis/trends/trend.c analyze/analysis/trends/trend.h
