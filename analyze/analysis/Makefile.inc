libanalyze_a_SOURCES += \
	analyze/analysis/chains/chain_tree.c analyze/analysis/chains/chain_tree.h \
	analyze/analysis/chains/search.c analyze/analysis/chains/search.h \
	analyze/analysis/holders/headlines.c analyze/analysis/holders/headlines.h \
	analyze/analysis/holders/starts.c analyze/analysis/holders/starts.h \
	analyze/analysis/summaries/census.c analyze/analysis/summaries/census.h \
	analyze/analysis/trends/comparison.c analyze/analysis/trends/comparison.h \
	analyze/analysis/trends/growth.c analyze/analysis/trends/growth.h \
	analyze/analysis/trends/holder_series.c analyze/analysis/trends/holder_series.h

check_PROGRAMS += tests/unit/growth
