/* The holder of each entry into the survivors. This is where siblings are told from holders. */
#ifndef GA_ANALYSIS_HOLDERS_BLAME_H
#define GA_ANALYSIS_HOLDERS_BLAME_H

#include "analysis/holders/holder_paths.h"
#include "analysis/holders/survivors.h"

struct ga_blame {
    struct ga_holder_paths *holder_paths;
    ga_holder_id *holder_of; /* by holder path; GA_NONE for one that no entry has */
    size_t path_count;
};

bool ga_blame_compute(struct ga_holder_paths *holder_paths, const struct ga_survivors *survivors,
                      struct ga_blame *blame);
void ga_blame_free(struct ga_blame *blame);

/* The holder of any edge, though siblings are known only for the holder paths of entries. */
ga_holder_id ga_blame_holder(const struct ga_blame *blame, struct ga_edge edge);

#endif
