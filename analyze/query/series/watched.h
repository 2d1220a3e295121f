/* The processes that the hook has watched in a folder, by the names and times of their files alone.
 */
#ifndef GA_QUERY_SERIES_WATCHED_H
#define GA_QUERY_SERIES_WATCHED_H

#include "base/names.h"

/* Times are Unix times in microseconds. */
struct ga_watched {
    const char *name;   /* "4242" of genaware.4242.census, or "1-2" where a pid was used again */
    const char *path;   /* of its censuses, or else of its history */
    uint64_t seen_us;   /* its last sign of life: the hook renews the history's time every second */
    uint64_t census_us; /* when its last census was stored; GA_UNKNOWN with none */
};

struct ga_watched_list {
    GA_ARRAY(struct ga_watched) all; /* by name */
    struct ga_names names;
};

/* Files that have been renamed are of no process that is being watched, and are left out. */
bool ga_watched_list_read(const char *folder, struct ga_watched_list *list, struct ga_error *error);
void ga_watched_list_free(struct ga_watched_list *list);

#endif
