/* The tables that hold the conclusions and the chain groups. */
#ifndef GA_STORE_FINDING_TABLES_H
#define GA_STORE_FINDING_TABLES_H

#include "analysis/analysis.h"
#include "store/sqlite/inserter.h"

void ga_finding_tables_insert(struct ga_inserter *inserter, const struct ga_analysis *analysis);

#endif
