/* Interned stacks: a tree of frames, and the texts that name them, within a fixed budget. */
#ifndef GA_SAMPLING_STACKS_H
#define GA_SAMPLING_STACKS_H

#include "sampling/set.h"

#define GA_STACK_TEXT_MAX 512

/* Each is a number plus one, and 0 is none. */
typedef uint16_t ga_text_id;
typedef uint32_t ga_node_id;

struct ga_stack_node {
    ga_node_id caller;
    uint32_t text;
};

struct ga_stacks {
    struct ga_set nodes;
    struct ga_set texts;
    struct ga_pages arena; /* each text's id, and then its bytes with a NUL */
    size_t arena_used;
};

bool ga_stacks_create(struct ga_stacks *stacks, uint32_t budget);

/* Whether so many more nodes, and as many texts, are sure to fit. The next two need that. */
bool ga_stacks_has_room(const struct ga_stacks *stacks, uint32_t count);

/* Whether a quarter of everything is free. */
bool ga_stacks_is_roomy(const struct ga_stacks *stacks);

/* The empty text is none, and a long one is cut. */
ga_text_id ga_stacks_add_text(struct ga_stacks *stacks, const char *text);
ga_node_id ga_stacks_add_node(struct ga_stacks *stacks, ga_node_id caller, ga_text_id text);

const char *ga_stacks_text(const struct ga_stacks *stacks, ga_text_id text);

static inline const struct ga_stack_node *ga_stacks_node(const struct ga_stacks *stacks,
                                                         ga_node_id node) {
    return ga_set_item(&stacks->nodes, node - 1);
}

/* A sweep keeps what was marked, with a node's callers and their texts, under the same ids. */
void ga_stacks_mark_text(struct ga_stacks *stacks, ga_text_id text);
void ga_stacks_mark_node(struct ga_stacks *stacks, ga_node_id node);
void ga_stacks_sweep(struct ga_stacks *stacks);

void ga_stacks_free(struct ga_stacks *stacks);

#endif
