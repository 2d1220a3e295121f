/* Values as a dump gives them back, to be shown. They are untrusted text. */
#ifndef GA_ANALYSIS_EXAMPLES_H
#define GA_ANALYSIS_EXAMPLES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum ga_shown_form {
    GA_SHOWN_WORD, /* "true", a time, a GUID */
    GA_SHOWN_NUMBER,
    GA_SHOWN_STRING
};

struct ga_shown_value {
    const char *text; /* NULL for no value */
    enum ga_shown_form form;
    uint64_t length; /* of a string, before it was cut */
};

#define GA_MOST_EXAMPLES 3

/* The first keys or items of a holder's collection. */
struct ga_examples {
    size_t count;
    bool are_keys;
    struct ga_shown_value items[GA_MOST_EXAMPLES];
};

#endif
