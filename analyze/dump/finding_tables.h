/* The tables that hold the conclusions and the chain groups. */
#ifndef GA_DUMP_FINDING_TABLES_H
#define GA_DUMP_FINDING_TABLES_H

#include "dump/inserter.h"
#include "findings/analysis.h"

void ga_finding_tables_insert(struct ga_inserter *inserter, const struct ga_analysis *analysis);

#endif
