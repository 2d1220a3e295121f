#include "render/folded.h"

#include "format/escape.h"

#include <inttypes.h>

/* Every line repeats its frames, so depth must have a limit. */
#define MOST_FRAMES 128

static const char deeper[] = "(deeper)";

struct frame {
    const char *name;
    uint32_t parent;
    uint32_t depth;
    uint64_t objects;
    uint64_t bytes;
};

struct flame {
    GA_ARRAY(struct frame) frames;
    struct ga_map name_numbers;
    struct ga_map frame_numbers;
    bool failed;
};

static uint32_t enter(struct flame *flame, uint32_t parent, const char *name) {
    uint32_t depth = parent < flame->frames.count ? flame->frames.items[parent].depth + 1 : 1;
    if (depth > MOST_FRAMES)
        return parent;
    name = depth == MOST_FRAMES ? deeper : name;
    uint32_t number = ga_map_number(&flame->name_numbers, (uintptr_t)name);
    uint32_t frame = ga_map_number(&flame->frame_numbers, ga_map_pair(parent, number));
    flame->failed |= number == GA_NONE || frame == GA_NONE ||
                     (frame == flame->frames.count &&
                      !ga_array_push(&flame->frames, (struct frame){name, parent, depth, 0, 0}));
    return frame;
}

static void gather(struct flame *flame, const ga_chain_tree *tree, bool full) {
    uint32_t *frame_of = calloc(tree->count + 1, sizeof *frame_of);
    flame->failed = frame_of == NULL;
    for (size_t i = 0; frame_of != NULL && !flame->failed && i < tree->count; i++) {
        const struct ga_chain_node *node = &tree->items[i];
        uint32_t frame = node->parent < i ? frame_of[node->parent] : GA_NONE;
        if (frame != GA_NONE && node->holder != tree->items[node->parent].holder)
            frame = enter(flame, frame, node->holder);
        if (full || !(node->flags & GA_NODE_INTERNAL) || frame == GA_NONE)
            frame = enter(flame, frame, node->type);
        frame_of[i] = frame;
        if (frame < flame->frames.count) {
            flame->frames.items[frame].objects += node->objects;
            flame->frames.items[frame].bytes += node->bytes;
        }
    }
    free(frame_of);
}

void ga_render_folded_line(struct ga_text *out, const char *const *names, size_t count,
                           uint64_t value) {
    while (count-- > 0) {
        size_t start = out->bytes.count;
        ga_escape_terminal(out, names[count]);
        /* The format has no escape for its separator. */
        for (size_t i = start; i < out->bytes.count; i++) {
            if (out->bytes.items[i] == ';')
                out->bytes.items[i] = ':';
        }
        ga_text_add(out, count > 0 ? ";" : " ");
    }
    ga_text_format(out, "%" PRIu64 "\n", value);
}

bool ga_folded_visit(const ga_chain_tree *tree, bool full, ga_folded_visitor *visit,
                     void *context) {
    struct flame flame = {0};
    gather(&flame, tree, full);
    const struct frame *frames = flame.frames.items;
    for (uint32_t i = 0; !flame.failed && i < flame.frames.count; i++) {
        const char *names[MOST_FRAMES];
        struct ga_folded_chain chain = {names, 0, frames[i].objects, frames[i].bytes};
        for (uint32_t frame = i; frame != GA_NONE; frame = frames[frame].parent)
            names[chain.count++] = frames[frame].name;
        if (chain.bytes > 0)
            visit(&chain, context);
    }
    ga_array_free(&flame.frames);
    ga_map_free(&flame.name_numbers);
    ga_map_free(&flame.frame_numbers);
    return !flame.failed;
}

static void add_line(const struct ga_folded_chain *chain, void *out) {
    ga_render_folded_line(out, chain->names, chain->count, chain->bytes);
}

void ga_render_folded(struct ga_text *out, const ga_chain_tree *tree, bool full) {
    if (!ga_folded_visit(tree, full, add_line, out))
        out->failed = true;
}
