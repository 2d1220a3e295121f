/* Reads samples from a dump. */
#ifndef GA_QUERY_PROFILE_H
#define GA_QUERY_PROFILE_H

#include "graph/profile.h"
#include "query/open.h"

/* Adds a profile's file, or the samples of a dump, to what `profile` holds. Tells the kind of file
 * by its content. A dump with no samples is an error. */
bool ga_profile_add_file(const char *path, struct ga_profile *profile, struct ga_error *error);

/* What one method did in the seconds before the trigger. */
struct ga_activity {
    enum ga_sample_kind kind;
    const char *method;
    const char *thread; /* NULL unless all of it was on one */
    uint64_t value;
    uint64_t whole; /* the value of its kind */
    uint64_t samples;
};

/* What a report says about sampling, which takes no stacks. */
struct ga_sampling {
    struct ga_profile profile;               /* without frames and samples */
    GA_ARRAY(struct ga_activity) activities; /* the largest of each kind, by kind and value */
    uint64_t span_us;                        /* that they cover */
};

bool ga_sampling_read(const struct ga_dump *dump, struct ga_sampling *sampling,
                      struct ga_error *error);
void ga_sampling_free(struct ga_sampling *sampling);

#endif
