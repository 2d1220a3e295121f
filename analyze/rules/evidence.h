/* What a pattern looks at. The mechanism is the part of the chain that does the holding: from the
 * holder down to the first of the user's objects. What that object holds in turn says nothing on
 * why it is kept. */
#ifndef GA_RULES_EVIDENCE_H
#define GA_RULES_EVIDENCE_H

#include "rules/traits.h"

struct ga_evidence {
    const struct ga_heap *heap;
    const struct ga_traits *traits;
    const struct ga_root *top; /* NULL when the chain has no root */
    uint32_t top_flags;        /* GA_STEP_CROSSES, GA_STEP_HOLDER */
    const struct ga_link *links;
    size_t count;
    bool extends_old_list; /* what is below the holder goes on into the oldest generation */
    bool is_dead;          /* the holder is garbage */
    uint64_t objects;
    uint64_t edges;

    /* ga_evidence_match sets these. */
    const struct ga_root *root; /* if the holder is the root */
    size_t start;               /* the holder's link, or the first if the holder is the root */
    size_t below;               /* the link that the holder points at */
    size_t end;                 /* the user's object that ends the mechanism, or `count` */
};

/* The id of the first of the runtime's patterns that fits, and its advice. Both are NULL for an
 * unknown shape, and for a chain that does not show its holder. */
const char *ga_evidence_match(struct ga_evidence seen, const char **advice);

/* Of a link. A gap, and a field that is unknown, have an empty name. */
const struct ga_type *ga_evidence_type(const struct ga_evidence *seen, size_t i);
const struct ga_field *ga_evidence_field(const struct ga_evidence *seen, size_t i);

/* The mechanism's first link, from `from` on, whose type matches a shell pattern; else `end`. Of
 * the nodes of a list, it is the one by which the chain leaves. */
size_t ga_evidence_find(const struct ga_evidence *seen, size_t from, const char *pattern);
bool ga_evidence_passes(const struct ga_evidence *seen, const char *pattern);
bool ga_evidence_passes_field(const struct ga_evidence *seen, const char *name);

/* Whether it goes through the subscribers of a multicast delegate. */
bool ga_evidence_passes_event(const struct ga_evidence *seen);

/* What a field of a link's object points at, whether or not the chain goes there; or GA_NONE. */
ga_object_id ga_evidence_follow(const struct ga_evidence *seen, size_t i, const char *field);

/* Whether the delegate in that field calls the user's code; `otherwise` if that is unknown. */
bool ga_evidence_calls_user(const struct ga_evidence *seen, size_t i, const char *field,
                            bool otherwise);

/* Only the second is true of a holder that nobody declares, such as a handle. */
bool ga_evidence_holder_is_users(const struct ga_evidence *seen);
bool ga_evidence_holder_may_be_users(const struct ga_evidence *seen);

/* Whether the holder, or something that it keeps, is the user's. */
bool ga_evidence_concerns_user(const struct ga_evidence *seen);

/* These tell what the holder is. The last is a field or a static of the user's that points straight
 * at something younger. */
bool ga_evidence_is_finalizer_queue(const struct ga_evidence *seen);
bool ga_evidence_is_handle(const struct ga_evidence *seen);
bool ga_evidence_is_plain_field(const struct ga_evidence *seen);

/* Whether what this pattern gets promoted need not have been. False for NULL. */
bool ga_pattern_is_needless(const char *id);

#endif
