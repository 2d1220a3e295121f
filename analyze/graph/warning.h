/* What a reader or an analysis has to say of its own result. */
#ifndef GA_GRAPH_WARNING_H
#define GA_GRAPH_WARNING_H

#include "base/array.h"

enum ga_warning_kind {
    GA_WARNING_NOTE,
    GA_WARNING_LOSS /* part of the input is missing: it is shown first, and `check` cannot pass */
};

/* Starts the text of a loss. In an older dump, nothing else marks one. */
#define GA_LOSS_LABEL "Incomplete: "

struct ga_warning {
    enum ga_warning_kind kind;
    const char *text; /* whole sentences */
};

typedef GA_ARRAY(struct ga_warning) ga_warning_list;

/* As the dump and the JSON have it. */
static inline const char *ga_warning_kind_name(enum ga_warning_kind kind) {
    return kind == GA_WARNING_LOSS ? "loss" : "note";
}

#endif
