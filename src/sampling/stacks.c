#include "sampling/stacks.h"

#include "base/names.h"

#include <string.h>

/* Stacks share their outer frames, so each needs only a few nodes of its own. */
#define NODES_PER_TWO_STACKS 5
#define SMALLEST 1024
#define TEXTS_MAX 32000
#define ARENA_SMALLEST ((size_t)512 * 1024)
#define ARENA_PER_TEXT 64
#define STORED_TEXT_MAX (sizeof(ga_text_id) + GA_STACK_TEXT_MAX + 1)

struct text {
    uint64_t hash;
    uint64_t offset; /* of its bytes in the arena; 0 in a new item */
};

bool ga_stacks_create(struct ga_stacks *stacks, uint32_t budget) {
    uint32_t texts = SMALLEST + (budget / 3 < TEXTS_MAX ? budget / 3 : TEXTS_MAX);
    size_t arena = (size_t)texts * ARENA_PER_TEXT;
    return ga_set_create(&stacks->nodes, SMALLEST + budget / 2 * NODES_PER_TWO_STACKS,
                         sizeof(struct ga_stack_node), sizeof(struct ga_stack_node)) &&
           ga_set_create(&stacks->texts, texts, sizeof(struct text), sizeof(uint64_t)) &&
           ga_pages_extend(&stacks->arena, arena > ARENA_SMALLEST ? arena : ARENA_SMALLEST) != NULL;
}

bool ga_stacks_has_room(const struct ga_stacks *stacks, uint32_t count) {
    return ga_set_room(&stacks->nodes) >= count && ga_set_room(&stacks->texts) >= count &&
           stacks->arena.length - stacks->arena_used >= count * STORED_TEXT_MAX;
}

bool ga_stacks_is_roomy(const struct ga_stacks *stacks) {
    return ga_set_room(&stacks->nodes) >= stacks->nodes.capacity / 4 &&
           ga_set_room(&stacks->texts) >= stacks->texts.capacity / 4 &&
           stacks->arena.length - stacks->arena_used >= stacks->arena.length / 4;
}

static struct text *text_item(const struct ga_stacks *stacks, ga_text_id text) {
    return ga_set_item(&stacks->texts, text - 1U);
}

const char *ga_stacks_text(const struct ga_stacks *stacks, ga_text_id text) {
    return text ? (const char *)stacks->arena.bytes + text_item(stacks, text)->offset : "";
}

/* The text may be one that lies further on in the arena. */
static void store(struct ga_stacks *stacks, ga_text_id id, const char *text, size_t length) {
    char *at = (char *)stacks->arena.bytes + stacks->arena_used;
    memcpy(at, &id, sizeof id);
    memmove(at + sizeof id, text, length);
    at[sizeof id + length] = '\0';
    text_item(stacks, id)->offset = stacks->arena_used + sizeof id;
    stacks->arena_used += sizeof id + length + 1;
}

ga_text_id ga_stacks_add_text(struct ga_stacks *stacks, const char *text) {
    size_t length = strnlen(text, GA_STACK_TEXT_MAX);
    /* A text whose hash is taken by another goes under the next one. */
    for (uint64_t hash = ga_names_hash(text, length); length > 0; hash++) {
        ga_text_id id = (ga_text_id)(ga_set_add(&stacks->texts, &hash) + 1);
        if (text_item(stacks, id)->offset == 0)
            store(stacks, id, text, length);
        const char *stored = ga_stacks_text(stacks, id);
        if (strncmp(stored, text, length) == 0 && stored[length] == '\0')
            return id;
    }
    return 0;
}

ga_node_id ga_stacks_add_node(struct ga_stacks *stacks, ga_node_id caller, ga_text_id text) {
    return ga_set_add(&stacks->nodes, &(struct ga_stack_node){caller, text}) + 1;
}

void ga_stacks_mark_text(struct ga_stacks *stacks, ga_text_id text) {
    if (text != 0)
        ga_set_mark(&stacks->texts, text - 1U);
}

void ga_stacks_mark_node(struct ga_stacks *stacks, ga_node_id node) {
    for (; node != 0 && ga_set_mark(&stacks->nodes, node - 1);
         node = ga_stacks_node(stacks, node)->caller)
        ga_stacks_mark_text(stacks, (ga_text_id)ga_stacks_node(stacks, node)->text);
}

void ga_stacks_sweep(struct ga_stacks *stacks) {
    ga_set_sweep(&stacks->nodes);
    ga_set_sweep(&stacks->texts);
    size_t end = stacks->arena_used;
    stacks->arena_used = 0;
    for (size_t at = 0; at < end;) {
        ga_text_id id;
        memcpy(&id, (const char *)stacks->arena.bytes + at, sizeof id);
        const char *text = (const char *)stacks->arena.bytes + at + sizeof id;
        size_t length = strlen(text);
        if (ga_set_has(&stacks->texts, id - 1U))
            store(stacks, id, text, length);
        at += sizeof id + length + 1;
    }
}

void ga_stacks_free(struct ga_stacks *stacks) {
    ga_set_free(&stacks->nodes);
    ga_set_free(&stacks->texts);
    ga_pages_free(&stacks->arena);
    stacks->arena_used = 0;
}
