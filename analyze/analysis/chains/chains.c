#include "analysis/chains/chains.h"

#define STEPS_FOR_ANY_CHAIN 200
#define SPARE_STEPS 1000000

bool ga_chains_init(struct ga_holder_paths *holder_paths, const struct ga_shares *shares,
                    const struct ga_sizes *weight, struct ga_chains *chains) {
    *chains = (struct ga_chains){
        .holder_paths = holder_paths,
        .shares = shares,
        .weight = weight,
        .holder_marks = ga_analysis_context_new_ids(holder_paths->holders->all.count),
        .holder_count = holder_paths->holders->all.count,
        .steps_left =
            (uint64_t)holder_paths->holders->context->heap->object_count * 2 + SPARE_STEPS,
    };
    return chains->holder_marks != NULL;
}

void ga_chains_free(struct ga_chains *chains) {
    free(chains->holder_marks);
    *chains = (struct ga_chains){0};
}

static const struct ga_analysis_context *context_of(const struct ga_chains *chains) {
    return chains->holder_paths->holders->context;
}

static bool may_step(struct ga_chains *chains, uint64_t steps_taken) {
    if (steps_taken < STEPS_FOR_ANY_CHAIN)
        return true;
    if (chains->steps_left == 0)
        return false;
    chains->steps_left--;
    return true;
}

static void add_edge(const struct ga_heap *heap, struct ga_chain_builder *builder,
                     struct ga_edge edge, uint32_t flags) {
    ga_chain_builder_add(builder, edge.source, ga_heap_type(heap, edge.source),
                         ga_heap_field(heap, edge.via), flags);
}

static bool is_holder(const struct ga_chains *chains, uint32_t share, struct ga_edge edge) {
    const struct ga_holders *holders = chains->holder_paths->holders;
    const struct ga_heap *heap = holders->context->heap;
    ga_field_id field = ga_heap_field(heap, edge.via);
    bool named = field != GA_NONE && heap->fields.items[field].owner != GA_NONE;
    ga_holder_id id =
        named ? holders->by_field[field] : holders->by_type[ga_heap_type(heap, edge.source)];
    return id < chains->holder_count && chains->holder_marks[id] == share;
}

/* Climbs the survivors' tree to the entry above an object. False if that is too far. */
static bool climb_survivors(struct ga_chains *chains, ga_object_id *object, struct ga_edge *entry,
                            struct ga_chain_builder *builder) {
    const struct ga_heap *heap = context_of(chains)->heap;
    const struct ga_paths *tree = chains->shares->tree;
    for (uint64_t steps = 0; may_step(chains, steps); steps++) {
        *entry = (struct ga_edge){tree->parent[*object], tree->via[*object]};
        if (entry->source == GA_NONE || !heap->age[entry->source].survivor)
            return true;
        add_edge(heap, builder, *entry, 0);
        *object = entry->source;
    }
    return false;
}

static void skip_to_root(struct ga_chains *chains, ga_object_id object, struct ga_shape *shape) {
    const struct ga_analysis_context *context = context_of(chains);
    ga_chain_builder_add_gap(&shape->builder);
    if (!ga_paths_is_live(context->paths, object))
        return;
    ga_holder_path_id path = ga_holder_paths_of_object(chains->holder_paths, object);
    ga_root_id root = chains->holder_paths->all.items[path].root;
    shape->root = root == GA_NONE ? NULL : &context->heap->roots.items[root];
}

static void climb(struct ga_chains *chains, uint32_t share, ga_object_id object,
                  struct ga_shape *shape) {
    const struct ga_analysis_context *context = context_of(chains);
    const struct ga_heap *heap = context->heap;
    struct ga_edge edge = ga_retention_paths_up(&context->retention_paths, object);
    /* The flags that the chain has yet to place. */
    uint32_t wanted = GA_STEP_HOLDER;
    if (chains->shares->tree != context->paths) {
        if (!climb_survivors(chains, &object, &edge, &shape->builder)) {
            skip_to_root(chains, object, shape);
            return;
        }
        wanted = chains->shares->all.items[share].kind == GA_FINDING_STACK
                     ? 0
                     : GA_STEP_HOLDER | GA_STEP_CROSSES;
    }
    for (uint64_t steps = 0; edge.source != GA_NONE; steps++) {
        if (!may_step(chains, steps)) {
            skip_to_root(chains, edge.source, shape);
            return;
        }
        uint32_t flags = wanted & GA_STEP_CROSSES;
        if (wanted & GA_STEP_HOLDER && is_holder(chains, share, edge))
            flags |= GA_STEP_HOLDER;
        wanted &= ~flags;
        add_edge(heap, &shape->builder, edge, flags);
        edge = ga_retention_paths_up(&context->retention_paths, edge.source);
    }
    if (edge.via != GA_NONE) {
        shape->root = &heap->roots.items[edge.via];
        shape->root_flags = wanted;
    }
}

/* An edge of the tree inside one share, and the weight below it. */
struct branch {
    struct ga_edge edge;
    uint64_t weight;
};

static const struct branch no_branch = {{GA_NONE, GA_NONE}, 0};

static bool is_link(const struct ga_heap *heap, struct ga_edge edge, ga_field_id field) {
    return ga_heap_field(heap, edge.via) == field &&
           ga_heap_type(heap, heap->ref_target[edge.via]) == ga_heap_type(heap, edge.source);
}

/* Improves on *heaviest from an object's branches. If `link` is given, the heaviest branch that
 * leads by that field to the same type is left out, and returned. */
static struct branch weigh_branches(const struct ga_chains *chains, ga_object_id object,
                                    const ga_field_id *link, struct branch *heaviest) {
    const struct ga_heap *heap = context_of(chains)->heap;
    const struct ga_shares *shares = chains->shares;
    struct branch next = no_branch;
    for (ga_ref_id ref = heap->first_ref[object]; ref < heap->first_ref[object + 1]; ref++) {
        ga_object_id child = heap->ref_target[ref];
        if (ga_ids_get(&shares->of_object, child) != ga_ids_get(&shares->of_object, object) ||
            shares->tree->parent[child] != object || shares->tree->via[child] != ref)
            continue;
        struct branch branch = {{object, ref}, ga_sizes_get(chains->weight, child)};
        struct branch *best = link != NULL && is_link(heap, branch.edge, *link) ? &next : heaviest;
        if (branch.weight > best->weight)
            *best = branch;
    }
    return next;
}

static bool reaches_oldest(struct ga_chains *chains, ga_object_id node, ga_field_id link) {
    const struct ga_heap *heap = context_of(chains)->heap;
    const struct ga_paths *paths = context_of(chains)->paths;
    for (uint64_t steps = 0; heap->age[node].gen_before != GA_GEN_OLDEST; steps++) {
        ga_ref_id ref = heap->first_ref[node];
        ga_ref_id end = heap->first_ref[node + 1];
        while (ref < end && !(is_link(heap, (struct ga_edge){node, ref}, link) &&
                              paths->parent[heap->ref_target[ref]] == node))
            ref++;
        if (ref == end || !may_step(chains, steps))
            return false;
        node = heap->ref_target[ref];
    }
    return true;
}

/* Follows a list to its end, so that the chain tells its whole length. Returns its last node, and
 * the heaviest branch of any of its nodes. */
static ga_object_id follow_list(struct ga_chains *chains, ga_object_id node, ga_field_id link,
                                struct ga_chain_builder *builder, struct branch *heaviest) {
    const struct ga_heap *heap = context_of(chains)->heap;
    *heaviest = no_branch;
    for (;;) {
        struct branch next = weigh_branches(chains, node, &link, heaviest);
        if (next.weight == 0)
            return node;
        add_edge(heap, builder, next.edge, 0);
        node = heap->ref_target[next.edge.via];
    }
}

static void descend(struct ga_chains *chains, ga_object_id head, struct ga_shape *shape) {
    const struct ga_heap *heap = context_of(chains)->heap;
    ga_object_id object = head;
    for (;;) {
        struct branch branch = no_branch;
        weigh_branches(chains, object, NULL, &branch);
        if (branch.weight == 0)
            break;
        ga_field_id field = ga_heap_field(heap, branch.edge.via);
        if (is_link(heap, branch.edge, field)) {
            bool at_head = object == head;
            object = follow_list(chains, object, field, &shape->builder, &branch);
            if (at_head && heap->age[head].survivor)
                shape->extends_old_list = reaches_oldest(chains, object, field);
            if (branch.weight == 0)
                break;
        }
        add_edge(heap, &shape->builder, branch.edge, 0);
        object = heap->ref_target[branch.edge.via];
    }
    ga_chain_builder_add_end(&shape->builder, object, ga_heap_type(heap, object));
}

void ga_chains_trace(struct ga_chains *chains, uint32_t share, ga_object_id head,
                     struct ga_shape *shape) {
    const struct ga_share *known = &chains->shares->all.items[share];
    for (size_t i = 0; i < known->holders.count; i++)
        chains
            ->holder_marks[chains->holder_paths->holders->all.items[known->holders.items[i]].base] =
            share;
    *shape = (struct ga_shape){.builder.upward = true};
    climb(chains, share, head, shape);
    ga_chain_builder_reverse(&shape->builder);
    descend(chains, head, shape);
    ga_chain_builder_shorten(&shape->builder);
}

static struct ga_step write_link(const struct ga_heap *heap, const struct ga_link *link) {
    if (link->object == GA_NONE)
        return (struct ga_step){"(more objects)", NULL,           NULL, NULL,
                                GA_GEN_UNKNOWN,   GA_GEN_UNKNOWN, 1,    0};
    const struct ga_type *type = &heap->types.items[link->type];
    struct ga_step step = {
        .type = type->name,
        .field = ga_heap_field_name(heap, link->field),
        .gen_before = heap->age[link->object].gen_before,
        .gen = heap->age[link->object].gen,
        .repeat = link->repeat,
        .flags = link->flags,
    };
    if (type->flags & GA_TYPE_DELEGATE)
        step.method = ga_heap_call_method(heap, link->object);
    else if (!(type->flags & GA_TYPE_CLOSURE))
        step.method = type->method;
    return step;
}

/* The last step is always shown: it is what weighs most. */
static void mark_internals(const struct ga_analysis_context *context,
                           const struct ga_chain_builder *builder, struct ga_step *steps) {
    const struct ga_link *links = builder->links;
    size_t container = 0;
    for (size_t i = 1; i + 1 < builder->count; i++) {
        bool inside = steps[i - 1].flags & GA_STEP_INTERNAL;
        if (links[i - 1].object == GA_NONE || links[i].object == GA_NONE ||
            links[i].flags & GA_STEP_HOLDER ||
            !ga_traits_is_internal(context->heap, &context->traits, links[i - 1].type, inside,
                                   links[i - 1].field, links[i].type)) {
            container = i;
            continue;
        }
        steps[i].flags |= GA_STEP_INTERNAL;
        steps[container].folded_field =
            ga_traits_folded_field(context->heap, links[container].type, links[i].field);
    }
}

bool ga_chains_write(const struct ga_analysis_context *context, const struct ga_shape *shape,
                     enum ga_finding_kind kind, ga_chain *chain) {
    struct ga_step root = {
        .type = kind == GA_FINDING_DEAD_HOLDER || kind == GA_FINDING_STACK ? "no root"
                                                                           : "no reported root",
        .gen_before = GA_GEN_UNKNOWN,
        .gen = GA_GEN_UNKNOWN,
        .repeat = 1,
        .flags = GA_STEP_ROOT | shape->root_flags,
    };
    if (shape->root != NULL)
        root.type = ga_root_describe(shape->root, context->names);
    if (root.type == NULL || !ga_array_push(chain, root))
        return false;
    for (size_t i = 0; i < shape->builder.count; i++) {
        if (!ga_array_push(chain, write_link(context->heap, &shape->builder.links[i])))
            return false;
    }
    mark_internals(context, &shape->builder, &chain->items[chain->count - shape->builder.count]);
    return true;
}
