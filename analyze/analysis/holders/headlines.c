#include "analysis/holders/headlines.h"

#include "analysis/holders/starts.h"
#include "analysis/summaries/describe.h"
#include "analysis/summaries/highlights.h"

#define MOST_DESCRIBED 10000
#define LONGEST_CLIMB 200

/* What a group holds: itself, and the contents below it. The nodes are GA_NONE for none. */
struct holding {
    uint64_t weight;
    uint64_t objects;
    uint32_t heaviest_child;
    uint32_t subject;  /* the heaviest of the highest nodes that are the user's */
    uint32_t callback; /* the commonest method among those */
};

struct work {
    struct ga_holder_paths *holder_paths;
    const struct ga_analysis_context *context;
    struct ga_groups *groups;
    struct holding *holdings;
    struct ga_async_locals locals;
};

static const char *user_name(const struct work *work, uint32_t index, bool *is_method) {
    const struct ga_group_example *example = &work->groups->examples.items[index];
    return example->type == GA_NONE
               ? NULL
               : ga_traits_user_name(work->context->heap, &work->context->traits, example->object,
                                     is_method);
}

static void keep_heavier(const struct work *work, uint32_t *best, uint32_t other) {
    if (other != GA_NONE &&
        (*best == GA_NONE || work->holdings[other].weight >= work->holdings[*best].weight))
        *best = other;
}

static void weigh(struct work *work) {
    const ga_chain_tree *tree = &work->groups->tree;
    for (size_t i = 0; i < tree->count; i++)
        work->holdings[i] = (struct holding){ga_chain_node_weight(&tree->items[i]),
                                             tree->items[i].objects, GA_NONE, GA_NONE, GA_NONE};
    for (uint32_t i = (uint32_t)tree->count; i-- > 0;) {
        struct holding *own = &work->holdings[i];
        bool is_method;
        if (user_name(work, i, &is_method) != NULL) {
            own->subject = i;
            own->callback = is_method ? i : GA_NONE;
        }
        if (!ga_starts_is_contents(tree, i))
            continue;
        struct holding *above = &work->holdings[tree->items[i].parent];
        above->weight += own->weight;
        above->objects += own->objects;
        keep_heavier(work, &above->heaviest_child, i);
        keep_heavier(work, &above->subject, own->subject);
        if (own->callback != GA_NONE &&
            (above->callback == GA_NONE ||
             tree->items[own->callback].objects >= tree->items[above->callback].objects))
            above->callback = own->callback;
    }
}

static const char *subject_of(const struct work *work, uint32_t start) {
    const struct ga_chain_node *nodes = work->groups->tree.items;
    const struct holding *holding = &work->holdings[start];
    bool is_method = false;
    if (holding->subject == GA_NONE)
        return NULL;
    const char *name = user_name(work, holding->subject, &is_method);
    if (!is_method && holding->callback != GA_NONE &&
        ga_highlights_prefers_method(nodes[holding->callback].objects,
                                     nodes[holding->subject].objects))
        return user_name(work, holding->callback, &is_method);
    return name;
}

/* The shape of the chain from a root, through the holder, to what weighs most below it. */
static void trace(const struct work *work, uint32_t start, struct ga_shape *shape) {
    const struct ga_heap *heap = work->context->heap;
    const struct ga_chain_node *nodes = work->groups->tree.items;
    const struct ga_group_example *examples = work->groups->examples.items;
    bool is_field = ga_chain_node_has_field_as_holder(&nodes[start]);
    uint32_t index = start;
    while (work->holdings[index].heaviest_child != GA_NONE)
        index = work->holdings[index].heaviest_child;
    *shape = (struct ga_shape){.builder.upward = true, .root_flags = is_field ? 0 : GA_STEP_HOLDER};
    if (examples[index].type == GA_NONE)
        return;
    ga_chain_builder_add_end(&shape->builder, examples[index].object, examples[index].type);
    for (int steps = 0;; index = nodes[index].parent, steps++) {
        struct ga_edge edge = examples[index].edge;
        bool is_holder = edge.source == GA_NONE ? !is_field : is_field && index == start;
        bool crosses = is_holder && nodes[index].promoted_bytes > 0 &&
                       (edge.source == GA_NONE || !heap->age[edge.source].survivor);
        shape->extends_old_list |= is_holder && nodes[index].repeat_field != NULL &&
                                   nodes[index].promoted_bytes < nodes[index].bytes / 2;
        if (edge.source == GA_NONE) {
            shape->root = edge.via == GA_NONE ? NULL : &heap->roots.items[edge.via];
            shape->root_flags |= crosses ? GA_STEP_CROSSES : 0;
            break;
        }
        if (steps > LONGEST_CLIMB && is_field && index < start) {
            ga_chain_builder_add_gap(&shape->builder);
            break;
        }
        ga_chain_builder_add(&shape->builder, edge.source, ga_heap_type(heap, edge.source),
                             ga_heap_field(heap, edge.via),
                             (is_holder ? GA_STEP_HOLDER : 0) | (crosses ? GA_STEP_CROSSES : 0));
    }
    ga_chain_builder_reverse(&shape->builder);
}

static bool describe(struct work *work, uint32_t start) {
    struct ga_chain_node *node = &work->groups->tree.items[start];
    const struct holding *holding = &work->holdings[start];
    struct ga_shape shape;
    trace(work, start, &shape);
    if (shape.builder.count == 0)
        return true;
    uint32_t top = node->parent == GA_NONE ? holding->heaviest_child : start;
    struct ga_finding finding = {.kind = node->flags & GA_NODE_GARBAGE ? GA_FINDING_DEAD_HOLDER
                                                                       : GA_FINDING_HELD,
                                 .objects = holding->objects,
                                 .edges = work->groups->tree.items[top].objects};
    ga_holder_id holder = ga_holder_paths_holder(
        work->holder_paths, work->groups->examples.items[start].path, NULL, NULL);
    node->headline =
        ga_describe_holder(&work->locals, holder, &shape, subject_of(work, start), &finding);
    node->pattern = finding.pattern;
    node->advice = finding.advice;
    return node->headline != NULL;
}

bool ga_headlines_add(struct ga_holder_paths *holder_paths, struct ga_groups *groups) {
    const ga_chain_tree *tree = &groups->tree;
    struct work work = {.holder_paths = holder_paths,
                        .context = holder_paths->holders->context,
                        .groups = groups,
                        .holdings = calloc(tree->count + 1, sizeof *work.holdings),
                        .locals.holders = holder_paths->holders};
    bool *heavy = ga_chain_tree_heavy_nodes(tree, MOST_DESCRIBED, 1);
    bool ok = work.holdings != NULL && heavy != NULL;
    if (ok)
        weigh(&work);
    for (uint32_t i = 0; ok && i < tree->count; i++) {
        /* The groups past the limit have no chain. */
        bool has_chain = groups->examples.items[i].path != GA_HOLDER_PATH_UNKNOWN;
        ok = !heavy[i] || !has_chain || !ga_chain_tree_begins_holder(tree, i) || describe(&work, i);
    }
    ga_async_locals_free(&work.locals);
    free(work.holdings);
    free(heavy);
    return ok;
}
