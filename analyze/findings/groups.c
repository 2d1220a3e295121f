#include "findings/groups.h"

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
    ga_type_id type;
    uint32_t move;
};

struct grouping {
    struct ga_sites *sites;
    const struct ga_study *study;
    struct ga_analysis *analysis;
    size_t limit;
    GA_ARRAY(struct move) moves;
    struct ga_map steps;        /* numbers the pairs of field and type */
    struct ga_map move_of;      /* by group and step */
    struct recent_move *recent; /* by field, with one more for GA_NONE */
    struct ga_map root_groups;  /* by description */
    uint32_t overflow_root;
    uint32_t *overflow_of; /* by type */
    uint64_t merged_objects;
    GA_ARRAY(ga_object_id) waiting;
    uint32_t *laps; /* by object: how often its group's link repeats on the way to it */
};

/* Each of these returns a group's index, or GA_NONE when memory runs out. */

static uint32_t add_group(struct grouping *work, struct ga_group group) {
    uint32_t index = work->analysis->groups.count;
    return ga_array_push(&work->analysis->groups, group) ? index : GA_NONE;
}

static const char *holder_name(struct grouping *work, ga_object_id object) {
    ga_site_id site = ga_sites_of_object(work->sites, object);
    ga_holder_id holder = ga_sites_holder(work->sites, site, NULL, NULL);
    return work->sites->holders->all.items[holder].name;
}

static uint32_t root_group(struct grouping *work, const char *description, const char *holder,
                           ga_object_id example) {
    uint32_t index = ga_map_get(&work->root_groups, (uintptr_t)description);
    if (index != GA_NONE || description == NULL)
        return index;
    index =
        add_group(work, (struct ga_group){.parent = GA_NONE,
                                          .type = GA_NONE,
                                          .root = description,
                                          .holder = holder ? holder : holder_name(work, example),
                                          .flags = GA_STEP_ROOT,
                                          .example = example});
    return index != GA_NONE && ga_map_put(&work->root_groups, (uintptr_t)description, index)
               ? index
               : GA_NONE;
}

static uint32_t overflow_group(struct grouping *work, ga_type_id type, ga_object_id example) {
    static const char description[] = "(other paths)";
    if (work->overflow_of[type] != GA_NONE)
        return work->overflow_of[type];
    work->overflow_root = root_group(work, description, description, example);
    if (work->overflow_root == GA_NONE)
        return GA_NONE;
    struct ga_group group = {
        .parent = work->overflow_root, .type = type, .holder = description, .example = example};
    work->overflow_of[type] = add_group(work, group);
    return work->overflow_of[type];
}

static uint32_t child_group(struct grouping *work, uint32_t from, ga_field_id field,
                            ga_type_id type, ga_object_id example) {
    const struct ga_heap *heap = work->study->heap;
    const struct ga_group *parent = &work->analysis->groups.items[from];
    struct ga_group group = {.parent = from,
                             .type = type,
                             .field = ga_heap_field_name(heap, field),
                             .holder = holder_name(work, example),
                             .example = example};
    bool inside = parent->flags & GA_STEP_INTERNAL;
    if (parent->type != GA_NONE &&
        ga_traits_is_internal(heap, &work->study->traits, parent->type, inside, field, type)) {
        group.flags = GA_STEP_INTERNAL;
        group.folded_field =
            inside ? parent->folded_field : ga_traits_folded_field(heap, parent->type, GA_NONE);
    }
    return add_group(work, group);
}

/* The group that this step leads back to, or GA_NONE. The base library's types turn up inside each
 * other by chance, so they repeat only with the same field. */
static uint32_t find_repeated(const struct grouping *work, uint32_t from, const char *field,
                              ga_type_id type) {
    const struct ga_group *groups = work->analysis->groups.items;
    const struct ga_study *study = work->study;
    bool is_array = study->heap->types.items[type].flags & GA_TYPE_ARRAY;
    bool telling = study->traits.types[type].origin != GA_ORIGIN_SYSTEM && !is_array;
    /* An array belongs to the collection above it, and repeats only when that does. */
    int period = is_array ? 1 : MAX_PERIOD;
    for (int distance = 0; distance < period && from != GA_NONE; distance++) {
        const struct ga_group *group = &groups[from];
        if (group->type == type &&
            (distance == 0 || telling ||
             (group->field == field && !study->traits.types[type].collection)))
            return from;
        from = group->parent;
    }
    return GA_NONE;
}

/* The fields on a cycle are siblings: its groups have the holder of its top. */
static void close_cycle(struct grouping *work, uint32_t from, uint32_t top, const char *field) {
    struct ga_group *groups = work->analysis->groups.items;
    for (; from != top; from = groups[from].parent) {
        groups[from].holder = groups[top].holder;
        field = groups[from].field;
    }
    if (groups[top].repeat_field == NULL)
        groups[top].repeat_field = field;
}

static bool plan_move(struct grouping *work, uint32_t from, ga_field_id field, ga_type_id type,
                      ga_object_id example, struct move *move) {
    const char *name = ga_heap_field_name(work->study->heap, field);
    *move = (struct move){.group = find_repeated(work, from, name, type), .folds = true};
    if (move->group != GA_NONE) {
        close_cycle(work, from, move->group, name);
        return true;
    }
    move->folds = false;
    move->merged = work->analysis->groups.count >= work->limit;
    move->group = move->merged ? overflow_group(work, type, example)
                               : child_group(work, from, field, type, example);
    return move->group != GA_NONE;
}

static bool find_move(struct grouping *work, uint32_t from, ga_field_id field, ga_object_id object,
                      struct move *move) {
    const struct ga_heap *heap = work->study->heap;
    ga_type_id type = work->study->traits.types[heap->type[object]].namesake;
    struct recent_move *recent = &work->recent[field == GA_NONE ? heap->fields.count : field];
    if (recent->from == from && recent->type == type) {
        *move = work->moves.items[recent->move];
        return true;
    }
    if (work->overflow_root != GA_NONE &&
        work->analysis->groups.items[from].parent == work->overflow_root) {
        *move = (struct move){.group = overflow_group(work, type, object), .merged = true};
        return move->group != GA_NONE;
    }
    uint32_t step = ga_map_number(&work->steps, ga_map_pair(field, type));
    if (step == GA_NONE)
        return false;
    uint32_t index = ga_map_get(&work->move_of, ga_map_pair(from, step));
    if (index == GA_NONE) {
        if (!plan_move(work, from, field, type, object, move))
            return false;
        if (move->merged)
            return true;
        index = work->moves.count;
        if (!ga_array_push(&work->moves, *move) ||
            !ga_map_put(&work->move_of, ga_map_pair(from, step), index))
            return false;
    }
    *recent = (struct recent_move){from, type, index};
    *move = work->moves.items[index];
    return true;
}

static void count_lap(struct grouping *work, ga_object_id object, uint32_t index) {
    const struct ga_routes *routes = &work->study->routes;
    ga_object_id above = ga_routes_up(routes, object).source;
    for (int distance = 1; distance < 2 * MAX_PERIOD && work->analysis->group_of[above] != index;
         distance++) {
        ga_object_id next = ga_routes_up(routes, above).source;
        if (next == GA_NONE)
            break;
        above = next;
    }
    work->laps[object] = (work->analysis->group_of[above] == index ? work->laps[above] : 0) + 1;
    struct ga_group *group = &work->analysis->groups.items[index];
    if (group->repeat_field != NULL && work->laps[object] > group->repeat)
        group->repeat = work->laps[object];
}

static bool place(struct grouping *work, ga_object_id object) {
    const struct ga_heap *heap = work->study->heap;
    struct ga_edge edge = ga_routes_up(&work->study->routes, object);
    ga_object_id parent = edge.source;
    uint32_t via = edge.via;
    uint32_t from;
    if (parent != GA_NONE) {
        from = work->analysis->group_of[parent];
    } else {
        const char *description = ga_root_describe(&heap->roots.items[via], work->study->names);
        from = root_group(work, description, NULL, object);
    }
    struct move move;
    if (from == GA_NONE ||
        !find_move(work, from, parent == GA_NONE ? GA_NONE : heap->ref_field[via], object, &move))
        return false;
    work->analysis->group_of[object] = move.group;
    work->analysis->groups.items[move.group].objects++;
    work->analysis->groups.items[move.group].bytes += heap->size[object];
    work->merged_objects += move.merged;
    if (move.folds)
        count_lap(work, object, move.group);
    return true;
}

/* After a detour, an object's parent may come later in the order of the paths. */
static bool place_with_ancestors(struct grouping *work, ga_object_id object) {
    for (; object != GA_NONE && work->analysis->group_of[object] == GA_NONE;
         object = ga_routes_up(&work->study->routes, object).source) {
        if (!ga_array_push(&work->waiting, object))
            return false;
    }
    while (work->waiting.count > 0) {
        if (!place(work, work->waiting.items[--work->waiting.count]))
            return false;
    }
    return true;
}

bool ga_groups_compute(struct ga_sites *sites, size_t limit, struct ga_analysis *analysis) {
    const struct ga_study *study = sites->holders->study;
    const struct ga_heap *heap = study->heap;
    struct grouping work = {
        .sites = sites,
        .study = study,
        .analysis = analysis,
        .limit = limit,
        .recent = reallocarray(NULL, heap->fields.count + 1, sizeof *work.recent),
        .overflow_root = GA_NONE,
        .overflow_of = ga_study_new_ids(heap->types.count),
        .laps = ga_column_new(heap->object_count, sizeof *work.laps),
    };
    analysis->group_of = ga_study_new_ids(heap->object_count);
    bool ok = work.recent != NULL && work.overflow_of != NULL && work.laps != NULL &&
              analysis->group_of != NULL && ga_array_reserve(&work.moves, 1);
    for (size_t i = 0; ok && i <= heap->fields.count; i++)
        work.recent[i] = (struct recent_move){GA_NONE, GA_NONE, GA_NONE};
    for (uint32_t i = 0; ok && i < study->paths->live_count; i++)
        ok = place_with_ancestors(&work, study->paths->order[i]);
    if (ok && work.merged_objects > 0)
        ok = ga_heap_warn(study->heap,
                          "The heap has more than %zu different paths. `why` lists the %" PRIu64
                          " objects on the longest of them by type only, under \"(other paths)\".",
                          limit, work.merged_objects);
    ga_array_free(&work.moves);
    ga_array_free(&work.waiting);
    ga_map_free(&work.steps);
    ga_map_free(&work.move_of);
    ga_map_free(&work.root_groups);
    free(work.recent);
    free(work.overflow_of);
    free(work.laps);
    return ok;
}
