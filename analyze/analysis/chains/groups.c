#include "analysis/chains/groups.h"

#include "analysis/chains/search.h"

#include <inttypes.h>

/* How far up a repeated link is looked for. */
#define MAX_PERIOD 6

/* Where the objects of one type go that one field of one group leads to. */
struct move {
    uint32_t group;
    bool folds;  /* the group is the parent's own, or an ancestor */
    bool merged; /* the group stands in for one that there was no room for */
};

/* The last move by a field. Most fields only ever make one. */
struct recent_move {
    uint32_t from;
    uint32_t kind;
    struct move move;
};

/* An object that is being placed. */
struct arrival {
    ga_object_id object;
    struct ga_edge edge;
    uint32_t from;
    ga_field_id field;
    ga_type_id type;
    const char *method; /* of a delegate */
};

struct grouping {
    struct ga_holder_paths *holder_paths;
    struct ga_analysis_context *context;
    struct ga_groups *groups;

    GA_ARRAY(struct move) moves;
    struct ga_map callers;      /* numbers the pairs of a delegate's type and method */
    struct ga_map steps;        /* numbers the pairs of a field and a type or such a pair */
    struct ga_map move_of;      /* by group and step */
    struct recent_move *recent; /* by field, after one for GA_NONE */
    struct ga_map fields;       /* numbers the pairs of a field's name and its owner's */
    struct ga_map root_groups;  /* by description */

    uint32_t overflow_root;
    uint32_t *overflow_of; /* by type */
    uint64_t merged_objects;

    uint32_t *laps; /* by object: how often its group's link repeats on the way to it */
};

/* Each of these returns a group's index, or GA_NONE when memory runs out. */

static uint32_t add_group(struct grouping *work, struct ga_chain_node node,
                          struct ga_group_example example) {
    uint32_t index = node.start = work->groups->tree.count;
    if (node.holder == NULL) {
        const struct ga_holder_paths *holder_paths = work->holder_paths;
        const struct ga_holder *holder =
            &holder_paths->holders->all
                 .items[ga_holder_paths_holder(holder_paths, example.path, NULL, NULL)];
        node.holder = holder->name;
        node.flags |= holder->users ? GA_NODE_USERS_HOLDER : 0;
    }
    bool ok =
        ga_array_push(&work->groups->examples, example) && ga_array_push(&work->groups->tree, node);
    return ok ? index : GA_NONE;
}

static uint32_t root_group(struct grouping *work, struct ga_chain_node node,
                           struct ga_group_example example) {
    uint32_t index = ga_map_get(&work->root_groups, (uintptr_t)node.type);
    if (index != GA_NONE || node.type == NULL)
        return index;
    node.parent = example.type = GA_NONE;
    if (node.holder == NULL)
        example.path = ga_holder_paths_of_edge(work->holder_paths, example.edge);
    index = add_group(work, node, example);
    return index != GA_NONE && ga_map_put(&work->root_groups, (uintptr_t)node.type, index)
               ? index
               : GA_NONE;
}

static uint32_t group_of_root(struct grouping *work, ga_object_id object, struct ga_edge edge) {
    struct ga_chain_node node = {.type = "no root", .flags = GA_NODE_GARBAGE};
    if (edge.via != GA_NONE) {
        const struct ga_root *root = &work->context->heap->roots.items[edge.via];
        node.type = ga_root_describe(root, work->context->names);
        node.flags = (root->kind == GA_ROOT_STACK ? GA_NODE_ON_STACK : 0) |
                     (root->kind == GA_ROOT_FINALIZER ? GA_NODE_FINALIZER : 0);
    }
    return root_group(work, node, (struct ga_group_example){.object = object, .edge = edge});
}

static uint32_t overflow_group(struct grouping *work, const struct arrival *arrival) {
    static const char description[] = "(other paths)";
    if (work->overflow_of[arrival->type] != GA_NONE)
        return work->overflow_of[arrival->type];
    struct ga_chain_node node = {.type = description, .holder = description};
    struct ga_group_example example = {arrival->type, arrival->object, {GA_NONE, GA_NONE}, 0};
    node.parent = work->overflow_root = root_group(work, node, example);
    node.type = work->context->heap->types.items[arrival->type].name;
    if (node.parent != GA_NONE)
        work->overflow_of[arrival->type] = add_group(work, node, example);
    return work->overflow_of[arrival->type];
}

static uint32_t child_group(struct grouping *work, const struct arrival *arrival) {
    const struct ga_heap *heap = work->context->heap;
    const struct ga_traits *traits = &work->context->traits;
    const struct ga_chain_node *parent = &work->groups->tree.items[arrival->from];
    const struct ga_group_example *above = &work->groups->examples.items[arrival->from];
    struct ga_chain_node node = {.parent = arrival->from,
                                 .flags = parent->flags & GA_NODE_GARBAGE,
                                 .type = heap->types.items[arrival->type].name,
                                 .field = ga_heap_field_name(heap, arrival->field),
                                 .method = arrival->method};
    bool inside = parent->flags & GA_NODE_INTERNAL;
    if (above->type != GA_NONE &&
        ga_traits_is_internal(heap, traits, above->type, inside, arrival->field, arrival->type)) {
        node.flags |= GA_NODE_INTERNAL;
        node.folded_field =
            inside ? parent->folded_field : ga_traits_folded_field(heap, above->type, GA_NONE);
    }
    if (traits->types[arrival->type].origin == GA_ORIGIN_USER)
        node.flags |= GA_NODE_USERS_TYPE;
    ga_holder_path_id path =
        above->type == GA_NONE
            ? ga_holder_paths_of_edge(work->holder_paths, arrival->edge)
            : ga_holder_paths_below(work->holder_paths, above->path, arrival->edge);
    if (work->holder_paths->all.items[path].parent == GA_NONE)
        node.flags |= parent->flags & (GA_NODE_ON_STACK | GA_NODE_FINALIZER);
    return add_group(
        work, node, (struct ga_group_example){arrival->type, arrival->object, arrival->edge, path});
}

/* The group that this step leads back to, or GA_NONE. The base library's types turn up inside each
 * other by chance, so they repeat only with the same field. */
static uint32_t find_repeated(const struct grouping *work, const struct arrival *arrival,
                              const char *field) {
    const struct ga_analysis_context *context = work->context;
    const struct ga_type_traits *traits = &context->traits.types[arrival->type];
    bool is_array = context->heap->types.items[arrival->type].flags & GA_TYPE_ARRAY;
    bool telling = traits->origin != GA_ORIGIN_SYSTEM && !is_array;
    /* An array belongs to the collection above it, and repeats only when that does. */
    int period = is_array ? 1 : MAX_PERIOD;
    uint32_t from = arrival->from;
    for (int distance = 0; distance < period && from != GA_NONE; distance++) {
        const struct ga_chain_node *node = &work->groups->tree.items[from];
        if (work->groups->examples.items[from].type == arrival->type &&
            node->method == arrival->method &&
            (distance == 0 || telling || (node->field == field && !traits->collection)))
            return from;
        from = node->parent;
    }
    return GA_NONE;
}

/* The fields on a cycle are siblings: its groups have the holder of its top. */
static void close_cycle(struct grouping *work, uint32_t from, uint32_t top, const char *field) {
    struct ga_chain_node *nodes = work->groups->tree.items;
    for (; from != top; from = nodes[from].parent) {
        nodes[from].holder = nodes[top].holder;
        field = nodes[from].field;
    }
    if (nodes[top].repeat_field == NULL)
        nodes[top].repeat_field = field;
}

static bool plan_move(struct grouping *work, const struct arrival *arrival, struct move *move) {
    const char *name = ga_heap_field_name(work->context->heap, arrival->field);
    *move = (struct move){.group = find_repeated(work, arrival, name), .folds = true};
    if (move->group != GA_NONE) {
        close_cycle(work, arrival->from, move->group, name);
        return true;
    }
    move->folds = false;
    move->merged = work->groups->tree.count >= GA_GROUPS_LIMIT;
    move->group = move->merged ? overflow_group(work, arrival) : child_group(work, arrival);
    return move->group != GA_NONE;
}

/* A type, or a number past all types for delegates of one type that call one method. */
static uint32_t kind_of(struct grouping *work, const struct arrival *arrival) {
    if (arrival->method == NULL)
        return arrival->type;
    uint64_t key = ga_map_hash((uintptr_t)arrival->method) + arrival->type;
    uint32_t caller = ga_map_number(&work->callers, key);
    return caller == GA_NONE ? GA_NONE : (uint32_t)work->context->heap->types.count + caller;
}

/* Each copy of an assembly has fields of its own, which count as one. */
static uint32_t step_of(struct grouping *work, ga_field_id id, uint32_t kind) {
    const struct ga_analysis_context *context = work->context;
    uint64_t key = 0;
    if (id != GA_NONE) {
        const struct ga_field *field = &context->heap->fields.items[id];
        key = ga_map_hash((uintptr_t)field->name) +
              (field->owner == GA_NONE ? (uint64_t)id << 32
                                       : context->traits.types[field->owner].namesake);
    }
    uint32_t number = ga_map_number(&work->fields, key);
    return number == GA_NONE ? GA_NONE : ga_map_number(&work->steps, ga_map_pair(number, kind));
}

static struct recent_move *recent_by(const struct grouping *work, ga_field_id field) {
    return &work->recent[(uint32_t)(field + 1)];
}

static bool find_move(struct grouping *work, const struct arrival *arrival, struct move *move) {
    uint32_t from = arrival->from;
    uint32_t kind = kind_of(work, arrival);
    struct recent_move *recent = recent_by(work, arrival->field);
    if (recent->from == from && recent->kind == kind) {
        *move = recent->move;
        return true;
    }
    if (work->overflow_root != GA_NONE &&
        work->groups->tree.items[from].parent == work->overflow_root) {
        *move = (struct move){.group = overflow_group(work, arrival), .merged = true};
        return move->group != GA_NONE;
    }
    uint32_t step = step_of(work, arrival->field, kind);
    if (kind == GA_NONE || step == GA_NONE)
        return false;
    uint32_t index = ga_map_get(&work->move_of, ga_map_pair(from, step));
    if (index == GA_NONE) {
        if (!plan_move(work, arrival, move))
            return false;
        if (move->merged)
            return true;
        index = work->moves.count;
        if (!ga_array_push(&work->moves, *move) ||
            !ga_map_put(&work->move_of, ga_map_pair(from, step), index))
            return false;
    }
    *move = work->moves.items[index];
    *recent = (struct recent_move){from, kind, *move};
    return true;
}

static void count_lap(struct grouping *work, ga_object_id object, uint32_t index) {
    struct ga_chain_node *node = &work->groups->tree.items[index];
    if (work->laps == NULL) {
        node->repeat++;
        return;
    }
    const struct ga_retention_paths *retention_paths = &work->context->retention_paths;
    const struct ga_ids *group_of = &work->groups->of_object;
    ga_object_id above = ga_retention_paths_up(retention_paths, object).source;
    for (int distance = 1; distance < 2 * MAX_PERIOD && ga_ids_get(group_of, above) != index;
         distance++) {
        ga_object_id next = ga_retention_paths_up(retention_paths, above).source;
        if (next == GA_NONE)
            break;
        above = next;
    }
    work->laps[object] = (ga_ids_get(group_of, above) == index ? work->laps[above] : 0) + 1;
    if (node->repeat_field != NULL && work->laps[object] > node->repeat)
        node->repeat = work->laps[object];
}

static void add_size(struct ga_chain_node *node, const struct ga_heap *heap, ga_object_id object) {
    uint64_t size = ga_heap_size(heap, object);
    if (heap->age[object].survivor && heap->age[object].gen_before == 0)
        node->promoted_bytes += size;
    if (node->flags & GA_NODE_GARBAGE)
        return;
    node->bytes += size;
    node->spare_bytes += ga_heap_spare_bytes(heap, object, size);
}

__attribute__((noinline)) static bool
choose_move(struct grouping *work, const struct ga_search_step *step, struct move *move) {
    const struct ga_heap *heap = work->context->heap;
    bool is_top = step->edge.source == GA_NONE;
    struct arrival arrival = {
        .object = step->object,
        .edge = step->edge,
        .from = is_top ? group_of_root(work, step->object, step->edge)
                       : ga_ids_get(&work->groups->of_object, step->edge.source),
        .field = is_top ? GA_NONE : ga_heap_field(heap, step->edge.via),
        .type = work->context->traits.types[ga_heap_type(heap, step->object)].namesake};
    if (heap->types.items[arrival.type].flags & GA_TYPE_DELEGATE)
        arrival.method = ga_heap_call_method(heap, step->object);
    return arrival.from != GA_NONE && find_move(work, &arrival, move);
}

/* Most objects go the way of the last one that came by their field. NULL for the others. */
static inline const struct move *guess_move(const struct grouping *work,
                                            const struct ga_search_step *step) {
    const struct ga_heap *heap = work->context->heap;
    if (step->edge.source == GA_NONE)
        return NULL;
    const struct recent_move *recent = recent_by(work, ga_heap_field(heap, step->edge.via));
    return recent->kind == ga_heap_type(heap, step->object) &&
                   recent->from == ga_ids_get(&work->groups->of_object, step->edge.source) &&
                   !(heap->types.items[recent->kind].flags & GA_TYPE_DELEGATE)
               ? &recent->move
               : NULL;
}

static bool place(void *argument, const struct ga_search_step *steps, size_t count) {
    struct grouping *work = argument;
    for (const struct ga_search_step *step = steps; step < steps + count; step++) {
        struct move chosen;
        const struct move *move = guess_move(work, step);
        if (move == NULL && !choose_move(work, step, &chosen))
            return false;
        move = move ? move : &chosen;
        if (work->context->paths != NULL)
            ga_retention_paths_set(&work->context->retention_paths, step->object, step->edge);
        ga_ids_set(&work->groups->of_object, step->object, move->group);
        work->groups->tree.items[move->group].objects++;
        work->merged_objects += move->merged;
        if (move->folds)
            count_lap(work, step->object, move->group);
    }
    return true;
}

static void count_owners(const struct grouping *work) {
    struct ga_chain_node *nodes = work->groups->tree.items;
    const struct ga_group_example *examples = work->groups->examples.items;
    for (size_t i = 0; i < work->groups->tree.count; i++) {
        struct ga_chain_node *node = &nodes[i];
        if (work->laps == NULL && node->repeat > 0)
            node->repeat /= node->objects - node->repeat;
        if (node->parent == GA_NONE ||
            work->holder_paths->all.items[examples[i].path].parent == GA_NONE)
            continue;
        /* A collection among the entries of another stands for its own owner. */
        const struct ga_chain_node *parent = &nodes[node->parent];
        ga_type_id above = examples[node->parent].type;
        bool is_entry =
            above != GA_NONE && work->context->heap->types.items[above].element != GA_NONE;
        node->owners = is_entry ? node->objects : parent->objects;
        if (node->flags & GA_NODE_GARBAGE && nodes[parent->parent].parent == GA_NONE)
            node->owners = 0;
    }
}

bool ga_groups_compute(struct ga_holder_paths *holder_paths, struct ga_groups *groups) {
    struct ga_analysis_context *context = holder_paths->holders->context;
    const struct ga_heap *heap = context->heap;
    bool has_retention_paths = context->paths != NULL;
    struct grouping work = {
        .holder_paths = holder_paths,
        .context = context,
        .groups = groups,
        .recent = reallocarray(NULL, heap->fields.count + 1, sizeof *work.recent),
        .overflow_root = GA_NONE,
        .overflow_of = ga_analysis_context_new_ids(heap->types.count),
        .laps = has_retention_paths ? ga_column_new(heap->object_count, sizeof *work.laps) : NULL,
    };
    bool ok = ga_ids_new(&groups->of_object, heap->object_count, 0) && work.recent != NULL &&
              work.overflow_of != NULL && (work.laps != NULL || !has_retention_paths) &&
              ga_array_reserve(&work.moves, 1);
    for (size_t i = 0; ok && i <= heap->fields.count; i++)
        work.recent[i] = (struct recent_move){.from = GA_NONE, .kind = GA_NONE};
    ok = ok && ga_search_run(context, !has_retention_paths, place, &work);
    for (ga_object_id object = 0; ok && object < heap->object_count; object++) {
        uint32_t group = ga_ids_get(&groups->of_object, object);
        if (group != GA_NONE)
            add_size(&groups->tree.items[group], heap, object);
    }
    if (ok)
        count_owners(&work);
    if (ok && work.merged_objects > 0)
        ok = ga_heap_warn(context->heap,
                          "The heap has more than %d different paths. `why` lists the %" PRIu64
                          " objects on the longest of them by type only, under \"(other paths)\".",
                          GA_GROUPS_LIMIT, work.merged_objects);
    ga_array_free(&work.moves);
    ga_map_free(&work.callers);
    ga_map_free(&work.fields);
    ga_map_free(&work.steps);
    ga_map_free(&work.move_of);
    ga_map_free(&work.root_groups);
    free(work.recent);
    free(work.overflow_of);
    free(work.laps);
    return ok;
}

void ga_groups_free(struct ga_groups *groups) {
    ga_array_free(&groups->tree);
    ga_array_free(&groups->examples);
    ga_ids_free(&groups->of_object);
    *groups = (struct ga_groups){0};
}
