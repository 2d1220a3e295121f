#include "store/large_tables.h"

#include "base/numbers.h"
#include "graph/column.h"
#include "graph/inbound.h"
#include "store/sqlite/btree.h"
#include "store/stored.h"

/* Each function that fills a tree gives its columns in the schema's order, and is false when memory
 * runs out. */
struct writer {
    const struct ga_heap *heap;
    const struct ga_analysis *analysis;
    struct ga_large_tables *tables;
    struct ga_btree tree;
};

#define ROWID_COLUMN GA_UNKNOWN

static bool fill_objects(struct writer *writer) {
    static const uint64_t last_defaults[] = {GA_UNKNOWN, GA_GEN_OLDEST, GA_GEN_OLDEST,
                                             GA_SPACE_ORDINARY, true};
    const struct ga_heap *heap = writer->heap;
    const struct ga_analysis *analysis = writer->analysis;
    uint64_t addresses[4096];
    for (ga_object_id object = 0; object < heap->object_count; object++) {
        if (object % GA_COUNT_OF(addresses) == 0)
            ga_heap_list_addresses(heap, object,
                                   ga_least(GA_COUNT_OF(addresses), heap->object_count - object),
                                   addresses);
        struct ga_age age = heap->age[object];
        uint64_t row[] = {ROWID_COLUMN,
                          addresses[object % GA_COUNT_OF(addresses)],
                          ga_stored_id(ga_heap_type(heap, object)),
                          ga_heap_size(heap, object),
                          ga_stored_id(analysis->paths.parent[object]),
                          ga_stored_id(analysis->dominators.dominator[object]),
                          ga_sizes_get(&analysis->dominators.retained, object),
                          ga_stored_id(ga_ids_get(&analysis->groups.of_object, object)),
                          ga_stored_id(ga_ids_get(&analysis->finding_of, object)),
                          ga_stored_gen(age.gen),
                          ga_stored_gen(age.gen_before),
                          age.space,
                          ga_paths_is_live(&analysis->paths, object)};
        size_t least = GA_COUNT_OF(row) - GA_COUNT_OF(last_defaults);
        size_t count = GA_COUNT_OF(row);
#pragma GCC unroll 5
        for (size_t i = GA_COUNT_OF(row); i > least; i--)
            count -= count == i && row[i - 1] == last_defaults[i - 1 - least];
        /* The usual case has code of its own, which knows the count. */
        if (count == least)
            ga_btree_add_row(&writer->tree, ga_stored_id(object), row, least);
        else
            ga_btree_add_row(&writer->tree, ga_stored_id(object), row, count);
    }
    return true;
}

static bool fill_objects_by_type(struct writer *writer) {
    const struct ga_heap *heap = writer->heap;
    uint32_t *place = ga_column_new(heap->types.count + 1, sizeof *place);
    ga_object_id *sorted = ga_column_new(heap->object_count, sizeof *sorted);
    bool ok = place != NULL && sorted != NULL;
    if (ok) {
        for (ga_object_id object = 0; object < heap->object_count; object++)
            place[ga_heap_type(heap, object) + 1]++;
        for (ga_type_id type = 0; type < heap->types.count; type++)
            place[type + 1] += place[type];
        for (ga_object_id object = 0; object < heap->object_count; object++)
            sorted[place[ga_heap_type(heap, object)]++] = object;
        uint32_t next = 0;
        for (ga_type_id type = 0; type < heap->types.count; type++) {
            for (; next < place[type]; next++) {
                uint64_t entry[] = {ga_stored_id(type), ga_stored_id(sorted[next])};
                ga_btree_add_entry(&writer->tree, entry, GA_COUNT_OF(entry));
            }
        }
    }
    free(place);
    free(sorted);
    return ok;
}

static bool fill_refs(struct writer *writer) {
    const struct ga_heap *heap = writer->heap;
    for (ga_object_id source = 0; source < heap->object_count; source++) {
        ga_ref_id first = heap->first_ref[source];
        for (ga_ref_id ref = first; ref < heap->first_ref[source + 1]; ref++) {
            uint64_t entry[] = {ga_stored_id(source), ref - first,
                                ga_stored_id(heap->ref_target[ref]),
                                ga_stored_id(ga_heap_field(heap, ref))};
            ga_btree_add_entry(&writer->tree, entry, GA_COUNT_OF(entry));
        }
    }
    return true;
}

static bool add_inbound(void *context, ga_object_id target, ga_object_id source, uint32_t slot) {
    struct writer *writer = context;
    uint64_t entry[] = {ga_stored_id(target), ga_stored_id(source), slot};
    ga_btree_add_entry(&writer->tree, entry, GA_COUNT_OF(entry));
    return true;
}

static bool fill_refs_by_dst(struct writer *writer) {
    return ga_inbound_visit(writer->heap, NULL, add_inbound, writer);
}

static bool fill_cross_gen_edges(struct writer *writer) {
    const struct ga_heap *heap = writer->heap;
    uint64_t rowid = 0;
    ga_object_id source = 0;
    for (ga_ref_id ref = 0; ref < heap->ref_count; ref++) {
        ga_object_id target = heap->ref_target[ref];
        if (heap->age[target].gen_before >= GA_GEN_OLDEST)
            continue;
        source = ga_inbound_source(heap, source, ref);
        uint64_t row[] = {ga_stored_id(source), ga_stored_id(target),
                          ga_stored_id(ga_heap_field(heap, ref))};
        if (ga_crosses(heap, source, target))
            ga_btree_add_row(&writer->tree, ++rowid, row, GA_COUNT_OF(row));
    }
    return true;
}

static bool fill_delegates(struct writer *writer) {
    struct ga_large_tables *tables = writer->tables;
    struct ga_map method_ids = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < writer->heap->calls.count; i++) {
        const struct ga_call *call = &writer->heap->calls.items[i];
        uint32_t method = ga_map_get(&method_ids, (uintptr_t)call->method);
        if (method == GA_NONE && call->method != NULL) {
            method = tables->methods.count;
            ok = ga_array_push(&tables->methods, call->method) &&
                 ga_map_put(&method_ids, (uintptr_t)call->method, method);
        }
        uint64_t row[] = {ROWID_COLUMN, ga_stored_id(method)};
        ga_btree_add_row(&writer->tree, ga_stored_id(call->object), row, GA_COUNT_OF(row));
    }
    ga_map_free(&method_ids);
    return ok;
}

static const struct {
    const char *name;
    enum ga_btree_kind kind;
    bool (*fill)(struct writer *writer);
} trees[GA_LARGE_TREE_COUNT] = {
    {"objects_by_type", GA_BTREE_INDEX, fill_objects_by_type},
    {"refs", GA_BTREE_INDEX, fill_refs},
    {"refs_by_dst", GA_BTREE_INDEX, fill_refs_by_dst},
    {"cross_gen_edges", GA_BTREE_TABLE, fill_cross_gen_edges},
    {"delegates", GA_BTREE_TABLE, fill_delegates},
    {"objects", GA_BTREE_TABLE, fill_objects}, /* only the last needs the analysis */
};

void ga_large_tables_locate(struct ga_large_tables *tables, struct ga_inserter *inserter) {
    for (size_t i = 0; i < GA_LARGE_TREE_COUNT; i++)
        tables->root_pages[i] = ga_inserter_root_page(inserter, trees[i].name);
}

static void write_tree(struct ga_large_tables *tables, size_t index,
                       const struct ga_analysis *analysis) {
    if (tables->lacked_memory || tables->pages.filling.failed)
        return;
    struct writer writer = {.heap = tables->heap, .analysis = analysis, .tables = tables};
    ga_btree_begin(&writer.tree, &tables->pages, trees[index].kind, tables->root_pages[index]);
    tables->lacked_memory = !trees[index].fill(&writer);
    ga_btree_finish(&writer.tree);
}

static void write_trees_of_heap(void *tables) {
    for (size_t i = 0; i + 1 < GA_LARGE_TREE_COUNT; i++)
        write_tree(tables, i, NULL);
}

void ga_large_tables_begin(struct ga_large_tables *tables, const struct ga_atomic_file *file,
                           const struct ga_heap *heap, atomic_int *spare_threads) {
    tables->heap = heap;
    ga_pager_open(&tables->pages, file, spare_threads);
    ga_task_start(&tables->task, spare_threads, write_trees_of_heap, tables);
}

bool ga_large_tables_finish(struct ga_large_tables *tables,
                            const struct ga_analysis *analysis_or_null, struct ga_error *error) {
    bool has_begun = ga_task_finish(&tables->task);
    if (analysis_or_null == NULL) {
        ga_pager_close(&tables->pages, &(struct ga_error){0});
        return false;
    }
    if (!has_begun)
        write_trees_of_heap(tables);
    write_tree(tables, GA_LARGE_TREE_COUNT - 1, analysis_or_null);
    return ga_pager_close(&tables->pages, error) &&
           (!tables->lacked_memory || ga_fail_memory(error));
}

void ga_large_tables_free(struct ga_large_tables *tables) {
    ga_array_free(&tables->methods);
}
