#include "analysis/holders/survivors.h"

#define UNREACHED GA_FINDING_KIND_COUNT

static bool leads_to_survivor(const struct ga_heap *heap, ga_ref_id ref) {
    return heap->age[heap->ref_target[ref]].survivor && ga_heap_ref_counts(heap, ref);
}

static bool find_sources(struct ga_survivors *survivors) {
    const struct ga_heap *heap = survivors->context->heap;
    for (ga_object_id object = 0; object < heap->object_count; object++) {
        if (heap->age[object].survivor)
            continue;
        ga_ref_id ref = heap->first_ref[object];
        while (ref < heap->first_ref[object + 1] && !leads_to_survivor(heap, ref))
            ref++;
        if (ref < heap->first_ref[object + 1] && !ga_array_push(&survivors->sources, object))
            return false;
    }
    return true;
}

static bool is_garbage(const struct ga_analysis_context *context, ga_object_id object) {
    return !context->heap->age[object].survivor && !ga_paths_is_live(context->paths, object);
}

static bool find_lasting_garbage(struct ga_survivors *survivors) {
    const struct ga_analysis_context *context = survivors->context;
    const struct ga_heap *heap = context->heap;
    GA_ARRAY(ga_object_id) pending = {0};
    bool ok = true;
    for (ga_object_id object = 0; object < heap->object_count; object++) {
        if (is_garbage(context, object) &&
            heap->age[object].gen >= context->traits.rules->least_oldest_gen)
            ga_bits_set(survivors->lasting_garbage, object);
    }
    for (ga_object_id start = 0; ok && start < heap->object_count; start++) {
        if (ga_bits_get(survivors->lasting_garbage, start))
            ok = ga_array_push(&pending, start);
        while (ok && pending.count > 0) {
            ga_object_id object = pending.items[--pending.count];
            for (ga_ref_id ref = heap->first_ref[object]; ok && ref < heap->first_ref[object + 1];
                 ref++) {
                ga_object_id target = heap->ref_target[ref];
                if (!is_garbage(context, target) || ga_bits_get(survivors->lasting_garbage, target))
                    continue;
                ga_bits_set(survivors->lasting_garbage, target);
                ok = ga_array_push(&pending, target);
            }
        }
    }
    ga_array_free(&pending);
    return ok;
}

/* A collection that was promoted once while it filled, and was then dropped, is work that has just
 * ended: it has no field to clear, and goes with the next collection of its generation. */
static enum ga_finding_kind kind_of_source(const struct ga_survivors *survivors,
                                           ga_object_id source) {
    const struct ga_analysis_context *context = survivors->context;
    if (ga_paths_is_live(context->paths, source))
        return GA_FINDING_HELD;
    ga_type_id type = ga_heap_type(context->heap, source);
    bool is_collection = context->heap->types.items[type].flags & GA_TYPE_ARRAY ||
                         context->traits.types[type].collection || context->traits.types[type].part;
    return is_collection && !ga_bits_get(survivors->lasting_garbage, source)
               ? GA_FINDING_STACK
               : GA_FINDING_DEAD_HOLDER;
}

static enum ga_finding_kind kind_of_root(const struct ga_root *root) {
    if (root->kind == GA_ROOT_STACK)
        return GA_FINDING_STACK;
    return root->kind == GA_ROOT_FINALIZER ? GA_FINDING_FINALIZER : GA_FINDING_HELD;
}

static bool next_of_any_kind(const struct ga_survivors *survivors, struct ga_entry_cursor *cursor,
                             struct ga_entry *entry) {
    const struct ga_heap *heap = survivors->context->heap;
    const struct ga_paths *paths = survivors->context->paths;
    while (cursor->root < heap->roots.count) {
        ga_root_id id = cursor->root++;
        const struct ga_root *root = &heap->roots.items[id];
        if (heap->age[root->object].survivor && ga_paths_root_counts(heap, paths, id)) {
            *entry = (struct ga_entry){{GA_NONE, id}, root->object, kind_of_root(root)};
            return true;
        }
    }
    for (; cursor->source < survivors->sources.count; cursor->source++, cursor->slot = 0) {
        ga_object_id source = survivors->sources.items[cursor->source];
        while (cursor->slot < heap->first_ref[source + 1] - heap->first_ref[source]) {
            ga_ref_id ref = heap->first_ref[source] + cursor->slot++;
            if (!leads_to_survivor(heap, ref))
                continue;
            *entry = (struct ga_entry){
                {source, ref}, heap->ref_target[ref], kind_of_source(survivors, source)};
            return true;
        }
    }
    if (cursor->orphan == survivors->orphans.count)
        return false;
    ga_object_id orphan = survivors->orphans.items[cursor->orphan++];
    *entry = (struct ga_entry){{GA_NONE, GA_NONE}, orphan, GA_FINDING_HELD};
    return true;
}

bool ga_survivors_next_entry(const struct ga_survivors *survivors, struct ga_entry_cursor *cursor,
                             struct ga_entry *entry) {
    while (next_of_any_kind(survivors, cursor, entry)) {
        if (survivors->kind[entry->target] == entry->kind)
            return true;
    }
    return false;
}

static void reach(struct ga_survivors *survivors, ga_object_id object, struct ga_edge edge,
                  enum ga_finding_kind kind) {
    struct ga_paths *tree = &survivors->tree;
    survivors->kind[object] = kind;
    tree->parent[object] = edge.source;
    tree->via[object] = edge.via;
    tree->order[tree->live_count++] = object;
}

/* Reaches all that can be reached from tree.order[next] and those after it. */
static void spread(struct ga_survivors *survivors, uint32_t next, enum ga_finding_kind kind) {
    const struct ga_heap *heap = survivors->context->heap;
    for (; next < survivors->tree.live_count; next++) {
        ga_survivors_look_ahead(survivors, next, survivors->kind, sizeof *survivors->kind);
        ga_object_id object = survivors->tree.order[next];
        for (ga_ref_id ref = heap->first_ref[object]; ref < heap->first_ref[object + 1]; ref++) {
            ga_object_id target = heap->ref_target[ref];
            if (survivors->kind[target] == UNREACHED && leads_to_survivor(heap, ref))
                reach(survivors, target, (struct ga_edge){object, ref}, kind);
        }
    }
}

static void reach_kind(struct ga_survivors *survivors, enum ga_finding_kind kind) {
    uint32_t first = survivors->tree.live_count;
    struct ga_entry_cursor cursor = {0};
    struct ga_entry entry;
    while (next_of_any_kind(survivors, &cursor, &entry)) {
        if (entry.kind == kind && survivors->kind[entry.target] == UNREACHED)
            reach(survivors, entry.target, entry.edge, kind);
    }
    spread(survivors, first, kind);
}

static bool adopt_orphans(struct ga_survivors *survivors) {
    const struct ga_heap *heap = survivors->context->heap;
    for (ga_object_id object = 0; object < heap->object_count; object++) {
        if (!heap->age[object].survivor || survivors->kind[object] != UNREACHED)
            continue;
        if (!ga_array_push(&survivors->orphans, object))
            return false;
        uint32_t first = survivors->tree.live_count;
        reach(survivors, object, (struct ga_edge){GA_NONE, GA_NONE}, GA_FINDING_HELD);
        spread(survivors, first, GA_FINDING_HELD);
    }
    return true;
}

bool ga_survivors_compute(const struct ga_analysis_context *context,
                          struct ga_survivors *survivors) {
    *survivors = (struct ga_survivors){.context = context};
    size_t count = context->heap->object_count;
    struct ga_paths *tree = &survivors->tree;
    tree->parent = ga_column_new(count, sizeof *tree->parent);
    tree->via = ga_column_new(count, sizeof *tree->via);
    tree->order = ga_column_new(count, sizeof *tree->order);
    survivors->kind = ga_column_new(count, sizeof *survivors->kind);
    survivors->lasting_garbage = ga_bits_new(count);
    if (tree->parent == NULL || tree->via == NULL || tree->order == NULL ||
        survivors->kind == NULL || survivors->lasting_garbage == NULL || !find_sources(survivors) ||
        !find_lasting_garbage(survivors))
        return false;
    memset(survivors->kind, UNREACHED, count);
    for (enum ga_finding_kind kind = 0; kind < GA_FINDING_KIND_COUNT; kind++)
        reach_kind(survivors, kind);
    uint32_t explained = tree->live_count;
    if (!adopt_orphans(survivors))
        return false;
    return explained == tree->live_count ||
           ga_heap_warn(context->heap,
                        "No root or older object explains %u of the surviving objects. They are "
                        "listed under \"no reported root\".",
                        tree->live_count - explained);
}

void ga_survivors_free(struct ga_survivors *survivors) {
    ga_paths_free(&survivors->tree);
    free(survivors->kind);
    free(survivors->lasting_garbage);
    ga_array_free(&survivors->sources);
    ga_array_free(&survivors->orphans);
    *survivors = (struct ga_survivors){0};
}
