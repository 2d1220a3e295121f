#include "analysis/holders/holder_paths.h"

#define MAX_PATHS 200000
#define MAX_DEPTH 100

bool ga_holder_paths_init(struct ga_holders *holders, struct ga_holder_paths *holder_paths) {
    *holder_paths = (struct ga_holder_paths){.holders = holders};
    bool has_retention_paths = holders->context->paths != NULL;
    size_t count = has_retention_paths ? holders->context->heap->object_count : 0;
    struct ga_holder_path unknown = {
        GA_NONE, GA_HOLDER_UNKNOWN, GA_NONE, GA_NONE, GA_HOLDER_PATH_ROOT, false, 0};
    return ga_ids_new(&holder_paths->of_object, count, 0) &&
           ga_array_push(&holder_paths->all, unknown) &&
           ga_mixtures_find(holders->context, &holder_paths->mixtures);
}

void ga_holder_paths_free(struct ga_holder_paths *holder_paths) {
    ga_array_free(&holder_paths->all);
    ga_mixtures_free(&holder_paths->mixtures);
    ga_ids_free(&holder_paths->of_object);
    ga_array_free(&holder_paths->climbed);
    ga_map_free(&holder_paths->marks);
    ga_map_free(&holder_paths->children);
    *holder_paths = (struct ga_holder_paths){0};
}

static ga_holder_path_id fail(struct ga_holder_paths *holder_paths) {
    holder_paths->holders->failed = true;
    return GA_HOLDER_PATH_UNKNOWN;
}

static bool are_alike(const struct ga_holder_path *a, const struct ga_holder_path *b) {
    return a->holder == b->holder && a->owner == b->owner && a->kind == b->kind &&
           a->young == b->young;
}

/* An ancestor that this holder path repeats, or GA_NONE. Their parents must match too: one field
 * alone may recur below quite another holder. */
static ga_holder_path_id find_repeated(const struct ga_holder_paths *holder_paths,
                                       const struct ga_holder_path *path) {
    const struct ga_holder_path *all = holder_paths->all.items;
    for (ga_holder_path_id id = path->parent; id != GA_NONE && all[id].parent != GA_NONE;
         id = all[id].parent) {
        if (are_alike(&all[id], path) && are_alike(&all[all[id].parent], &all[path->parent]))
            return id;
    }
    return GA_NONE;
}

static uint32_t mark_of(struct ga_holder_paths *holder_paths, const struct ga_holder_path *path) {
    uint64_t key = ga_map_pair(path->owner, path->holder << 3 | path->kind << 1 | path->young);
    return ga_map_number(&holder_paths->marks, key);
}

static ga_holder_path_id add(struct ga_holder_paths *holder_paths, struct ga_holder_path path,
                             uint32_t mark) {
    if (path.parent != GA_NONE) {
        path.depth = holder_paths->all.items[path.parent].depth + 1;
        path.root = holder_paths->all.items[path.parent].root;
    }
    ga_holder_path_id id = holder_paths->all.count;
    bool ok = ga_array_push(&holder_paths->all, path) &&
              ga_map_put(&holder_paths->children, ga_map_pair(path.parent, mark), id);
    return ok ? id : fail(holder_paths);
}

static ga_holder_path_id intern(struct ga_holder_paths *holder_paths, struct ga_holder_path path) {
    uint32_t mark = mark_of(holder_paths, &path);
    if (mark == GA_NONE)
        return fail(holder_paths);
    uint64_t key = ga_map_pair(path.parent, mark);
    ga_holder_path_id id = ga_map_get(&holder_paths->children, key);
    if (id != GA_NONE)
        return id;
    id = find_repeated(holder_paths, &path);
    if (id == GA_NONE) {
        const struct ga_holder_path *all = holder_paths->all.items;
        if (path.parent == GA_NONE || all[path.parent].depth == 0 ||
            (holder_paths->all.count < MAX_PATHS && all[path.parent].depth < MAX_DEPTH))
            return add(holder_paths, path, mark);
        while (all[path.parent].parent != GA_NONE)
            path.parent = all[path.parent].parent;
        holder_paths->shortened++;
        id = ga_map_get(&holder_paths->children, ga_map_pair(path.parent, mark));
        return id != GA_NONE ? id : add(holder_paths, path, mark);
    }
    return ga_map_put(&holder_paths->children, key, id) ? id : fail(holder_paths);
}

static ga_holder_path_id top_path(struct ga_holder_paths *holder_paths,
                                  enum ga_holder_path_kind kind, ga_holder_id holder,
                                  ga_root_id root) {
    return intern(holder_paths,
                  (struct ga_holder_path){GA_NONE, holder, GA_NONE, root, kind, false, 0});
}

static ga_holder_path_id root_path(struct ga_holder_paths *holder_paths, ga_root_id id) {
    const struct ga_heap *heap = holder_paths->holders->context->heap;
    const struct ga_root *root = &heap->roots.items[id];
    enum ga_holder_path_kind kind = GA_HOLDER_PATH_ROOT;
    if (root->name != NULL) {
        if (ga_root_is_static(root) &&
            ga_origin_of_name(&heap->origins, root->name) != GA_ORIGIN_SYSTEM)
            kind = GA_HOLDER_PATH_FIELD;
    } else if (root->kind != GA_ROOT_STACK &&
               holder_paths->holders->context->traits.types[ga_heap_type(heap, root->object)]
                       .role == GA_ROLE_STATICS) {
        kind = GA_HOLDER_PATH_TABLE;
    }
    return top_path(holder_paths, kind, ga_holders_of_root(holder_paths->holders, id, root->object),
                    id);
}

static bool is_event(const struct ga_heap *heap, struct ga_edge edge) {
    ga_field_id field = ga_heap_field(heap, edge.via);
    uint32_t source = heap->types.items[ga_heap_type(heap, edge.source)].flags;
    if (field == GA_NONE || heap->fields.items[field].owner == GA_NONE ||
        source & (GA_TYPE_ARRAY | GA_TYPE_DELEGATE))
        return false;
    return heap->types.items[ga_heap_type(heap, heap->ref_target[edge.via])].flags &
           GA_TYPE_DELEGATE;
}

static ga_holder_path_id path_of_field(struct ga_holder_paths *holder_paths,
                                       ga_holder_path_id above, struct ga_edge edge) {
    const struct ga_analysis_context *context = holder_paths->holders->context;
    const struct ga_heap *heap = context->heap;
    const struct ga_holder_path *parent = &holder_paths->all.items[above];
    ga_field_id field = ga_heap_field(heap, edge.via);
    ga_type_id type = ga_heap_type(heap, edge.source);
    bool can_hold = ga_traits_can_hold(heap, &context->traits, edge.source, field);
    if (!can_hold && parent->kind == GA_HOLDER_PATH_TABLE) {
        ga_holder_id holder =
            ga_holders_of_root(holder_paths->holders, parent->root, heap->ref_target[edge.via]);
        return top_path(holder_paths, GA_HOLDER_PATH_ROOT, holder, parent->root);
    }
    if (!can_hold && (context->traits.types[type].collection || !is_event(heap, edge)))
        return above;
    struct ga_holder_path path = {
        /* A field that led to its owner's own type was a link of a list or a tree. */
        .parent = parent->owner == context->traits.types[type].namesake ? parent->parent : above,
        .holder = ga_holders_of_field(holder_paths->holders, edge.source, field),
        .owner = context->traits.types[type].namesake,
        .kind = can_hold ? GA_HOLDER_PATH_FIELD : GA_HOLDER_PATH_EVENT,
        .young = heap->age[edge.source].gen_before < GA_GEN_OLDEST,
    };
    return are_alike(&path, parent) ? above : intern(holder_paths, path);
}

/* What lies in a collection that is named for itself is its contents, whatever their types. */
static ga_holder_path_id path_of_collection(struct ga_holder_paths *holder_paths,
                                            ga_holder_path_id above, ga_object_id object) {
    const struct ga_analysis_context *context = holder_paths->holders->context;
    ga_holder_id base = ga_holder_paths_holder(holder_paths, above, NULL, NULL);
    if (holder_paths->holders->all.items[base].base != base)
        return above;
    ga_type_id type = context->traits.types[ga_heap_type(context->heap, object)].namesake;
    return intern(holder_paths,
                  (struct ga_holder_path){
                      .parent = above,
                      .holder = ga_holders_of_collection(holder_paths->holders, base, type),
                      .owner = type,
                      .kind = GA_HOLDER_PATH_FIELD,
                      .young = context->heap->age[object].gen_before < GA_GEN_OLDEST,
                  });
}

ga_holder_path_id ga_holder_paths_below(struct ga_holder_paths *holder_paths,
                                        ga_holder_path_id above, struct ga_edge edge) {
    ga_holder_path_id path = path_of_field(holder_paths, above, edge);
    if (holder_paths->all.items[above].kind == GA_HOLDER_PATH_TABLE ||
        !ga_mixtures_has(&holder_paths->mixtures, edge))
        return path;
    return path_of_collection(holder_paths, path,
                              holder_paths->holders->context->heap->ref_target[edge.via]);
}

ga_holder_path_id ga_holder_paths_of_object(struct ga_holder_paths *holder_paths,
                                            ga_object_id object) {
    const struct ga_retention_paths *retention_paths =
        &holder_paths->holders->context->retention_paths;
    holder_paths->climbed.count = 0;
    while (ga_ids_get(&holder_paths->of_object, object) == GA_NONE) {
        struct ga_edge edge = ga_retention_paths_up(retention_paths, object);
        if (edge.source == GA_NONE) {
            ga_ids_set(&holder_paths->of_object, object, root_path(holder_paths, edge.via));
            break;
        }
        if (!ga_array_push(&holder_paths->climbed, object))
            return fail(holder_paths);
        object = edge.source;
    }
    ga_holder_path_id path = ga_ids_get(&holder_paths->of_object, object);
    while (holder_paths->climbed.count > 0) {
        object = holder_paths->climbed.items[--holder_paths->climbed.count];
        path = ga_holder_paths_below(holder_paths, path,
                                     ga_retention_paths_up(retention_paths, object));
        ga_ids_set(&holder_paths->of_object, object, path);
    }
    return path;
}

ga_holder_path_id ga_holder_paths_of_edge(struct ga_holder_paths *holder_paths,
                                          struct ga_edge edge) {
    const struct ga_analysis_context *context = holder_paths->holders->context;
    if (edge.source == GA_NONE)
        return edge.via == GA_NONE ? GA_HOLDER_PATH_UNKNOWN : root_path(holder_paths, edge.via);
    if (ga_paths_is_live(context->paths, edge.source))
        return ga_holder_paths_below(holder_paths,
                                     ga_holder_paths_of_object(holder_paths, edge.source), edge);
    ga_holder_id own = ga_holders_of_field(holder_paths->holders, edge.source,
                                           ga_heap_field(context->heap, edge.via));
    return top_path(holder_paths, GA_HOLDER_PATH_ROOT, own, GA_NONE);
}

ga_holder_id ga_holder_paths_holder(const struct ga_holder_paths *holder_paths,
                                    ga_holder_path_id id, ga_sibling_test *is_sibling,
                                    const void *context) {
    const struct ga_holder_path *event = NULL;
    const struct ga_holder_path *path = &holder_paths->all.items[id];
    for (; path->parent != GA_NONE; path = &holder_paths->all.items[path->parent]) {
        if (is_sibling != NULL && is_sibling(path, context))
            continue;
        if (path->kind == GA_HOLDER_PATH_FIELD)
            return path->holder;
        if (event == NULL)
            event = path;
    }
    return event != NULL && path->kind != GA_HOLDER_PATH_FIELD ? event->holder : path->holder;
}
