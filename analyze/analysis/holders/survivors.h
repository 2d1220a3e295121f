/* The kind of each survivor, and the edges by which the survivors are entered. */
#ifndef GA_ANALYSIS_HOLDERS_SURVIVORS_H
#define GA_ANALYSIS_HOLDERS_SURVIVORS_H

#include "analysis/analysis_context.h"
#include "analysis/finding.h"

/* A root, or a reference from an object that is no survivor, that points at a survivor. */
struct ga_entry {
    struct ga_edge edge;
    ga_object_id target;
    enum ga_finding_kind kind;
};

struct ga_survivors {
    const struct ga_analysis_context *context;
    /* Shortest paths from the entries, over the survivors alone. The parent of an entry's target is
     * the entry's source. */
    struct ga_paths tree;
    uint8_t *kind; /* by object: enum ga_finding_kind; GA_FINDING_KIND_COUNT for no survivor */
    uint64_t *lasting_garbage;      /* a bit by object: garbage that only a full collection frees */
    GA_ARRAY(ga_object_id) sources; /* of the entries, in order */
    /* Survivors that nothing explains. Each counts as held, by an entry with no edge. */
    GA_ARRAY(ga_object_id) orphans;
};

bool ga_survivors_compute(const struct ga_analysis_context *context,
                          struct ga_survivors *survivors);
void ga_survivors_free(struct ga_survivors *survivors);

/* For a loop over the references of tree.order[index]: prefetches the items of `column` that
 * belong to the first targets of an object a little further on. */
static inline void ga_survivors_look_ahead(const struct ga_survivors *survivors, uint32_t index,
                                           const void *column, size_t item_size) {
    const struct ga_heap *heap = survivors->context->heap;
    if (survivors->tree.live_count - index <= GA_LOOKAHEAD)
        return;
    ga_object_id object = survivors->tree.order[index + GA_LOOKAHEAD];
    ga_ref_id first = heap->first_ref[object];
    for (ga_ref_id ref = first; ref < heap->first_ref[object + 1] && ref - first < GA_LOOKAHEAD;
         ref++)
        __builtin_prefetch((const char *)column + heap->ref_target[ref] * item_size);
}

/* Zeroed, it stands before the first entry. */
struct ga_entry_cursor {
    size_t root;
    size_t source;
    uint32_t slot;
    size_t orphan;
};

/* Gives the entries that have their target's kind, one by one. False after the last. */
bool ga_survivors_next_entry(const struct ga_survivors *survivors, struct ga_entry_cursor *cursor,
                             struct ga_entry *entry);

#endif
