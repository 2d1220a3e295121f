/* Writes the tables of a capture's samples. */
#ifndef GA_DUMP_PROFILE_TABLES_H
#define GA_DUMP_PROFILE_TABLES_H

#include "dump/inserter.h"

void ga_profile_tables_insert(struct ga_inserter *inserter, const struct ga_profile *profile);

#endif
