/* What a dump that was captured with values adds to the other commands. */
#ifndef GA_QUERY_OBJECTS_VALUES_H
#define GA_QUERY_OBJECTS_VALUES_H

#include "analysis/examples.h"
#include "query/open.h"

struct ga_value_summary {
    bool has_values; /* the rest is 0 without them */
    uint64_t cut_strings;
    uint64_t cut_objects;
    uint64_t left_out_objects;
};

bool ga_values_read_summary(const struct ga_dump *dump, struct ga_value_summary *summary,
                            struct ga_error *error);

/* From the largest collection of a holder: its first keys, or else its first items, where an object
 * is stood for by its first string. The texts go to `names`. */
bool ga_values_read_examples(const struct ga_dump *dump, const char *holder, struct ga_names *names,
                             struct ga_examples *examples, struct ga_error *error);

struct ga_quoted_string {
    const char *holder;
    struct ga_shown_value value;
    uint64_t copies;
    uint64_t bytes;
};

typedef GA_ARRAY(struct ga_quoted_string) ga_quoted_strings;

/* The strings that waste most by their copies, the most first. */
bool ga_values_read_duplicates(const struct ga_dump *dump, struct ga_names *names,
                               ga_quoted_strings *list, struct ga_error *error);

#endif
