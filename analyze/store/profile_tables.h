/* Writes the tables of a capture's samples. */
#ifndef GA_STORE_PROFILE_TABLES_H
#define GA_STORE_PROFILE_TABLES_H

#include "store/sqlite/inserter.h"

void ga_profile_tables_insert(struct ga_inserter *inserter, const struct ga_profile *profile);

#endif
