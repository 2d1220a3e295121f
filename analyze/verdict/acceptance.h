/* The growth that a user knows of, and lets pass. */
#ifndef GA_VERDICT_ACCEPTANCE_H
#define GA_VERDICT_ACCEPTANCE_H

#include "analysis/finding.h"
#include "base/error.h"

struct ga_acceptance {
    uint64_t max_growth; /* of any one holder */
    ga_name_list patterns;
    struct ga_names names;
};

/* A fingerprint, or a holder's name, in which * and ? are wild. The name may go without its
 * namespace. False when memory runs out. */
bool ga_acceptance_add(struct ga_acceptance *acceptance, const char *pattern);

/* Adds a baseline: the JSON of `leaks` or of `check`, or a list of patterns, one a line. */
bool ga_acceptance_add_file(struct ga_acceptance *acceptance, const char *path,
                            struct ga_error *error);

bool ga_acceptance_covers(const struct ga_acceptance *acceptance, const char *holder,
                          const char *fingerprint);

void ga_acceptance_free(struct ga_acceptance *acceptance);

#endif
