/* A heap with enough of an analysis to write a dump, whatever the real findings would be. */
#ifndef GA_SUPPORT_DUMP_FIXTURE_H
#define GA_SUPPORT_DUMP_FIXTURE_H

#include "store/write.h"
#include "support/database.h"
#include "support/random_heap.h"
#include "support/scratch.h"

struct ga_dump_fixture {
    struct ga_builder builder;
    struct ga_analysis analysis;
    struct ga_scratch scratch;
};

/* For a finished builder. Computes paths and dominators, puts no object in a finding or a group,
 * and makes the scratch folder. */
void ga_dump_fixture_prepare(struct ga_dump_fixture *fixture);

/* Writes to scratch.path. */
bool ga_dump_fixture_write(const struct ga_dump_fixture *fixture, struct ga_error *error);

void ga_dump_fixture_free(struct ga_dump_fixture *fixture);

#endif
