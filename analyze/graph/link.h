/* One step of a chain through a heap, before it is put into words. */
#ifndef GA_GRAPH_LINK_H
#define GA_GRAPH_LINK_H

#include "graph/heap.h"

enum ga_step_flag {
    GA_STEP_ROOT = 1,     /* not an object: `type` describes a root */
    GA_STEP_CROSSES = 2,  /* `field` is the edge from an older object, or a root, to a younger */
    GA_STEP_HOLDER = 4,   /* `field` is the one to change */
    GA_STEP_INTERNAL = 8, /* a collection's or a delegate's insides: shown only with --full */
    GA_STEP_GROWS = 16,   /* `field` leads to more and more objects, or to a larger one */
    GA_STEP_MARKS = GA_STEP_CROSSES | GA_STEP_HOLDER | GA_STEP_GROWS
};

struct ga_link {
    ga_object_id object; /* the topmost of those it stands for; GA_NONE for a gap */
    ga_type_id type;
    ga_field_id field;
    uint32_t flags; /* GA_STEP_CROSSES and GA_STEP_HOLDER; such a link is never folded or dropped */
    uint32_t repeat;
    uint32_t period; /* the length of the cycle that it is part of, or 0 */
};

#endif
