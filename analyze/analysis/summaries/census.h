/* A census: one moment of a heap in a few kilobytes. It has the groups and the holders of a dump,
 * and none of its objects, dominators or findings. */
#ifndef GA_ANALYSIS_SUMMARIES_CENSUS_H
#define GA_ANALYSIS_SUMMARIES_CENSUS_H

#include "analysis/chains/chain_tree.h"
#include "graph/heap.h"

#define GA_CENSUS_MOST_NODES 400
#define GA_CENSUS_MOST_KEPT 128

/* Stored in this order, so members are only added at the end. Any may be GA_UNKNOWN but the first
 * four. */
struct ga_census_figures {
    uint64_t collection;
    uint64_t time_us; /* since the process was first watched */
    uint64_t live_objects;
    uint64_t live_bytes;
    uint64_t heap_bytes; /* with the garbage */
    uint64_t rss_bytes;
    uint64_t pause_us;       /* of its collection, without the census */
    uint64_t promoted_bytes; /* by that collection */
    struct ga_usage usage;
    uint64_t taken; /* see ga_census_taken */
};

struct ga_census {
    struct ga_census_figures figures;
    ga_chain_tree tree; /* at most GA_CENSUS_MOST_NODES */
    ga_account_list accounts;
};

/* The censuses of one process. */
struct ga_census_list {
    const char *path; /* of its file, or of its last dump */
    uint64_t pid;
    const char *command; /* this and the runtime may be NULL */
    const char *runtime;
    bool of_dumps;                       /* made from dumps, whose times count from 1970 */
    bool of_triggers;                    /* at moments that no person chose */
    bool lacks_times;                    /* so that the times only give their order */
    uint64_t leak_dumps;                 /* that were asked for, each when a leak was confirmed */
    uint64_t leak_collection;            /* of the latest of those */
    const char *dumped_leak;             /* its fingerprint; NULL once it has stopped growing */
    bool has_told_of_leak;               /* that of the latest dump, on stderr */
    GA_ARRAY(struct ga_census) censuses; /* oldest first */
    ga_name_list warnings;               /* of the latest */
    struct ga_line_table lines;          /* of its holders, with a pool of its own */
    struct ga_names names;               /* for every other string here */
};

/* Since the process was first watched, or since its first dump. */
static inline uint64_t ga_census_time(const struct ga_census_list *list, size_t index) {
    const struct ga_census *all = list->censuses.items;
    return all[index].figures.time_us - (list->of_dumps ? all[0].figures.time_us : 0);
}

/* How many were ever added, with those that were thinned out. The latest has the count. */
static inline uint64_t ga_census_taken(const struct ga_census_list *list) {
    size_t count = list->censuses.count;
    uint64_t taken = count > 0 ? list->censuses.items[count - 1].figures.taken : 0;
    return taken == GA_UNKNOWN ? count : taken;
}

/* Adds the census of a heap to the list, at its place in time. False
 * when memory runs out. */
bool ga_census_take(struct ga_heap *heap, struct ga_census_list *list);

/* The same from a whole tree, whose names may be of any pool. It sums up the live figures. */
bool ga_census_add(struct ga_census_list *list, struct ga_census_figures figures,
                   const ga_chain_tree *tree, const ga_account_list *accounts);

void ga_census_free(struct ga_census *census);

/* Keeps at most this many, with gaps that widen with their distance from the latest. */
void ga_census_thin(struct ga_census_list *list, size_t most);

void ga_census_list_free(struct ga_census_list *list);

#endif
