#include "analysis/chains/search.h"

#include <fnmatch.h>

#define BATCH 256

struct type_role {
    const struct ga_owned_list *owns;
    const struct ga_owned_list *node_of;
    bool users_class;
    uint32_t instances; /* counted only if a stack has a root to rank */
};

typedef GA_ARRAY(ga_object_id) object_list;
typedef GA_ARRAY(struct ga_search_step) step_list;

struct search {
    const struct ga_analysis_context *context;
    const struct ga_heap *heap;
    ga_search_visitor *visit;
    void *argument;
    struct type_role *roles; /* by type */
    uint64_t *seen;
    object_list level; /* the objects at one distance, whose references are being followed */
    object_list next;
    step_list list_ends;   /* wait for the end of the spread that met them */
    step_list stray_nodes; /* of owned lists; they wait for every root that could reach an owner */
    bool takes_strays;
    bool only_survivors;
    bool failed;
    size_t unvisited;
    struct ga_search_step batch[BATCH];
};

static void assign_roles(struct search *search) {
    for (ga_type_id id = 0; id < search->heap->types.count; id++) {
        const struct ga_type *type = &search->heap->types.items[id];
        struct type_role *role = &search->roles[id];
        role->users_class = !(type->flags & GA_TYPE_ARRAY) &&
                            search->context->traits.types[id].origin == GA_ORIGIN_USER;
        for (const struct ga_owned_list *list = search->context->traits.rules->owned_lists;
             list->owner != NULL; list++) {
            role->owns = fnmatch(list->owner, type->name, 0) == 0 ? list : role->owns;
            role->node_of = fnmatch(list->node, type->name, 0) == 0 ? list : role->node_of;
        }
    }
}

static const struct type_role *role_of(const struct search *search, ga_object_id object) {
    return &search->roles[ga_heap_type(search->heap, object)];
}

static bool is_stray(const struct search *search, struct ga_search_step step) {
    const struct ga_owned_list *list = role_of(search, step.object)->node_of;
    if (list == NULL || search->takes_strays)
        return false;
    if (step.edge.source == GA_NONE)
        return true;
    const struct type_role *source = role_of(search, step.edge.source);
    const char *field =
        ga_heap_field_name(search->heap, ga_heap_field(search->heap, step.edge.via));
    return source->owns != list &&
           (source->node_of != list || (field != NULL && strcmp(field, list->link) != 0));
}

static void visit_batch(struct search *search) {
    search->failed =
        search->failed || !search->visit(search->argument, search->batch, search->unvisited);
    search->unvisited = 0;
}

static inline void take(struct search *search, struct ga_search_step step) {
    ga_bits_set(search->seen, step.object);
    if (!ga_array_push(&search->next, step.object))
        search->failed = true;
    search->batch[search->unvisited++] = step;
    if (search->unvisited == BATCH)
        visit_batch(search);
}

static void reach(struct search *search, struct ga_search_step step) {
    if (ga_bits_get(search->seen, step.object))
        return;
    if (is_stray(search, step))
        search->failed |= !ga_array_push(&search->stray_nodes, step);
    else
        take(search, step);
}

static bool links_to_own_type(const struct ga_heap *heap, ga_object_id object) {
    for (ga_ref_id ref = heap->first_ref[object]; ref < heap->first_ref[object + 1]; ref++) {
        if (ga_heap_type(heap, heap->ref_target[ref]) == ga_heap_type(heap, object))
            return true;
    }
    return false;
}

/* A class that has both ends of a linked list would give half of it to each of the two fields. */
static bool is_second_end(const struct search *search, ga_object_id source, ga_ref_id ref) {
    const struct ga_heap *heap = search->heap;
    ga_type_id type = ga_heap_type(heap, heap->ref_target[ref]);
    if (type == ga_heap_type(heap, source))
        return false;
    for (ga_ref_id earlier = heap->first_ref[source]; earlier < ref; earlier++) {
        if (ga_heap_type(heap, heap->ref_target[earlier]) == type)
            return links_to_own_type(heap, heap->ref_target[ref]);
    }
    return false;
}

static inline void follow_refs(struct search *search, ga_object_id source) {
    const struct ga_heap *heap = search->heap;
    ga_ref_id first = heap->first_ref[source];
    for (ga_ref_id ref = first, end = heap->first_ref[source + 1]; ref < end; ref++) {
        struct ga_search_step step = {heap->ref_target[ref], {source, ref}};
        if (ga_bits_get(search->seen, step.object) ||
            (search->only_survivors && !heap->age[step.object].survivor) ||
            !ga_heap_ref_counts(heap, ref))
            continue;
        const struct type_role *role = role_of(search, step.object);
        if (role->users_class && ref > first && role_of(search, source)->users_class &&
            is_second_end(search, source, ref))
            search->failed |= !ga_array_push(&search->list_ends, step);
        else if (role->node_of != NULL)
            reach(search, step);
        else
            take(search, step);
    }
}

static void follow_level(struct search *search) {
    const struct ga_heap *heap = search->heap;
    const object_list *level = &search->level;
    for (size_t i = 0; i < level->count; i++) {
        if (level->count - i > 2 * (size_t)GA_LOOKAHEAD) {
            __builtin_prefetch(&heap->first_ref[level->items[i + 2 * (size_t)GA_LOOKAHEAD]]);
            ga_ref_id soon = heap->first_ref[level->items[i + GA_LOOKAHEAD]];
            __builtin_prefetch(&heap->ref_target[soon]);
            ga_ids_prefetch(&heap->ref_field, soon);
        }
        follow_refs(search, level->items[i]);
    }
}

static void reach_all(struct search *search, step_list *steps) {
    for (size_t i = 0; i < steps->count; i++)
        reach(search, steps->items[i]);
    steps->count = 0;
}

/* Breadth first, from all that has been reached and not yet followed. */
static void spread(struct search *search) {
    while (search->next.count > 0 && !search->failed) {
        object_list done = search->level;
        search->level = search->next;
        search->next = done;
        search->next.count = 0;
        follow_level(search);
        if (search->next.count == 0)
            reach_all(search, &search->list_ends);
    }
}

static void reach_root(struct search *search, ga_root_id id) {
    reach(search, (struct ga_search_step){search->heap->roots.items[id].object, {GA_NONE, id}});
}

static void spread_from(struct search *search, unsigned root_kinds) {
    for (ga_root_id id = 0; id < search->heap->roots.count; id++) {
        if (root_kinds >> search->heap->roots.items[id].kind & 1)
            reach_root(search, id);
    }
    spread(search);
}

/* A large array is in the oldest generation from its start, however young it is. */
static unsigned seniority(const struct ga_heap *heap, ga_object_id object) {
    struct ga_age age = heap->age[object];
    return age.space == GA_SPACE_ORDINARY ? 2U * age.gen_before : 1;
}

/* The likeliest owner comes first: an older object before its enumerator, one of the user's classes
 * before its list, and the one service before one of its thousand rows. Of the frames that point at
 * one object, the outermost of the user's, which is listed last, is the same in every capture. */
static int compare_stack_roots(const void *left, const void *right, void *argument) {
    const struct search *search = argument;
    const struct ga_heap *heap = search->heap;
    uint64_t keys[2][7];
    for (int side = 0; side < 2; side++) {
        ga_root_id id = *(const ga_root_id *)(side ? right : left);
        const struct ga_root *root = &heap->roots.items[id];
        const struct type_role *role = role_of(search, root->object);
        uint64_t *key = keys[side];
        *key++ = seniority(heap, root->object);
        *key++ = role->users_class;
        *key++ = !(heap->types.items[ga_heap_type(heap, root->object)].flags & GA_TYPE_ARRAY);
        *key++ = UINT32_MAX - role->instances;
        *key++ = !root->inferred;
        *key++ = ga_origin_is_users_method(&heap->origins, root->name);
        *key = id;
    }
    size_t i = 0;
    while (i + 1 < GA_COUNT_OF(keys[0]) && keys[0][i] == keys[1][i])
        i++;
    return GA_ORDER(keys[1][i], keys[0][i]);
}

/* Compiled code keeps pointers to the insides of whatever it is working on. So each root on a stack
 * takes all that it reaches before the next has its turn. */
static void spread_from_stacks(struct search *search) {
    const struct ga_heap *heap = search->heap;
    GA_ARRAY(ga_root_id) roots = {0};
    for (ga_root_id id = 0; id < heap->roots.count; id++) {
        const struct ga_root *root = &heap->roots.items[id];
        if (root->kind == GA_ROOT_STACK && !ga_bits_get(search->seen, root->object))
            search->failed |= !ga_array_push(&roots, id);
    }
    if (roots.count > 1) {
        for (ga_object_id object = 0; object < heap->object_count; object++)
            search->roles[ga_heap_type(heap, object)].instances++;
        qsort_r(roots.items, roots.count, sizeof *roots.items, compare_stack_roots, search);
    }
    for (size_t i = 0; i < roots.count; i++) {
        reach_root(search, roots.items[i]);
        spread(search);
    }
    ga_array_free(&roots);
}

static void spread_from_dead_holders(struct search *search) {
    const struct ga_heap *heap = search->heap;
    search->only_survivors = true;
    for (ga_object_id object = 0; object < heap->object_count; object++) {
        if (search->seen[object / 64] == UINT64_MAX)
            object |= 63;
        if (ga_bits_get(search->seen, object) || heap->age[object].survivor)
            continue;
        for (ga_ref_id ref = heap->first_ref[object]; ref < heap->first_ref[object + 1]; ref++) {
            ga_object_id target = heap->ref_target[ref];
            if (heap->age[target].survivor && !ga_bits_get(search->seen, target))
                reach(search, (struct ga_search_step){object, {GA_NONE, GA_NONE}});
        }
    }
    spread(search);
}

bool ga_search_run(const struct ga_analysis_context *context, bool dead_holders,
                   ga_search_visitor *visit, void *argument) {
    const unsigned statics = 1U << GA_ROOT_STATIC | 1U << GA_ROOT_THREAD_STATIC;
    const struct ga_heap *heap = context->heap;
    struct search search = {.context = context,
                            .heap = heap,
                            .visit = visit,
                            .argument = argument,
                            .roles = calloc(heap->types.count + 1, sizeof *search.roles),
                            .seen = ga_bits_new(heap->object_count)};
    search.failed = search.roles == NULL || search.seen == NULL;
    if (!search.failed) {
        assign_roles(&search);
        spread_from(&search, statics);
        spread_from(&search, ~(statics | 1U << GA_ROOT_STACK | 1U << GA_ROOT_FINALIZER));
        spread_from_stacks(&search);
        search.takes_strays = true;
        reach_all(&search, &search.stray_nodes);
        spread(&search);
        spread_from(&search, 1U << GA_ROOT_FINALIZER);
        if (dead_holders)
            spread_from_dead_holders(&search);
        visit_batch(&search);
    }
    free(search.roles);
    free(search.seen);
    ga_array_free(&search.level);
    ga_array_free(&search.next);
    ga_array_free(&search.list_ends);
    ga_array_free(&search.stray_nodes);
    return !search.failed;
}
