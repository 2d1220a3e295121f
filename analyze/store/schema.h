/* The dump's format; docs/dump.md describes it for users. */
#ifndef GA_STORE_SCHEMA_H
#define GA_STORE_SCHEMA_H

#include "format/dump.h"
#include "store/sqlite/inserter.h"

/* The statements that create every table, index and view, then NULL.
 * Ids in a dump count from 1, so each is the heap's id plus one. */
extern const char *const ga_dump_schema[];

/* Makes an empty database an empty dump. */
void ga_schema_create(struct ga_inserter *inserter);

#endif
