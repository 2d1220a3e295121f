#include "query/objects/why.h"

#include "analysis/chains/fold.h"
#include "query/objects/chain_tree.h"
#include "query/rows.h"

#include <stdio.h>

/* Strings come from one pool, so their addresses stand for them. */
static uint64_t hash_chain(const ga_chain *chain) {
    uint64_t hash = 0;
    for (size_t i = 0; i < chain->count; i++) {
        hash = ga_map_hash(hash + (uintptr_t)chain->items[i].type);
        hash = ga_map_hash(hash + (uintptr_t)chain->items[i].field);
        hash = ga_map_hash(hash + (uintptr_t)chain->items[i].method);
    }
    return hash;
}

static bool same_chain(const ga_chain *a, const ga_chain *b) {
    bool same = a->count == b->count;
    for (size_t i = 0; same && i < a->count; i++)
        same = a->items[i].type == b->items[i].type && a->items[i].field == b->items[i].field &&
               a->items[i].method == b->items[i].method;
    return same;
}

static void merge(struct ga_why_group *into, const struct ga_why_group *group) {
    into->objects += group->objects;
    into->bytes += group->bytes;
    for (size_t i = 0; i < group->chain.count; i++) {
        if (into->chain.items[i].repeat < group->chain.items[i].repeat)
            into->chain.items[i].repeat = group->chain.items[i].repeat;
    }
}

static void add_group(struct ga_chain_reader *reader, uint64_t id, bool full,
                      struct ga_why_group group, struct ga_why *why) {
    uint32_t node = ga_chain_reader_find(reader, id);
    if (node == GA_NONE)
        return;
    const struct ga_chain_node *start = &reader->tree.items[reader->tree.items[node].start];
    group.holder = ga_chain_node_headline(start);
    group.pattern = start->pattern;
    group.advice = start->advice;
    ga_rows_keep(&reader->rows, ga_chain_tree_chain(&reader->tree, node, GA_NONE, &group.chain));
    if (!full)
        ga_fold_chain(&group.chain);
    uint64_t hash = hash_chain(&group.chain);
    uint32_t index = ga_map_get(&why->groups_by_chain, hash);
    if (index < why->groups.count && same_chain(&why->groups.items[index].chain, &group.chain))
        merge(&why->groups.items[index], &group);
    else if (ga_map_put(&why->groups_by_chain, hash, (uint32_t)why->groups.count) &&
             ga_array_push(&why->groups, group))
        return;
    else
        ga_rows_keep(&reader->rows, false);
    ga_array_free(&group.chain);
}

static int compare_groups(const void *left, const void *right) {
    const struct ga_why_group *a = left;
    const struct ga_why_group *b = right;
    int order = GA_ORDER(b->bytes, a->bytes);
    return order != 0 ? order : GA_ORDER(a->example, b->example);
}

bool ga_why_read_type(const struct ga_dump *dump, const struct ga_type_total *type, bool full,
                      struct ga_why *why, struct ga_error *error) {
    why->type = ga_names_add(&why->names, type->name);
    if (why->type == NULL)
        return ga_fail_memory(error);
    why->objects = type->objects;
    why->bytes = type->bytes;
    why->garbage_objects = type->objects - type->live_objects;
    why->garbage_bytes = type->bytes - type->live_bytes;

    struct ga_chain_reader reader;
    ga_chain_reader_open(&reader, dump, &why->names);
    char sql[256];
    snprintf(
        sql, sizeof sql,
        "SELECT id, objects, bytes, (SELECT address FROM %s o WHERE o.id = example_id)"
        " FROM chain_groups WHERE objects > 0 AND type_id IN (SELECT id FROM types WHERE name = ?)"
        " ORDER BY bytes DESC, id",
        ga_dump_is_summary(dump) ? "summary_examples" : "objects");
    struct ga_rows rows = ga_rows_open(dump, &why->names, sql);
    if (!rows.failed)
        sqlite3_bind_text(rows.statement, 1, why->type, -1, SQLITE_STATIC);
    while (!reader.rows.failed && ga_rows_next(&rows)) {
        uint64_t id = ga_rows_number(&rows);
        struct ga_why_group group = {.objects = ga_rows_count(&rows)};
        group.bytes = ga_rows_count(&rows);
        group.example = ga_rows_number(&rows);
        add_group(&reader, id, full, group, why);
    }
    ga_array_sort(&why->groups, compare_groups);
    bool has_chains = ga_chain_reader_close(&reader, error);
    return ga_rows_close(&rows, error) && has_chains;
}

static void read_object(struct ga_rows *rows, struct ga_chain_reader *reader, bool full,
                        struct ga_why *why) {
    why->of_one_object = true;
    why->type = ga_rows_name(rows);
    why->object.gen = ga_rows_number(rows);
    why->object.gen_before = ga_rows_number(rows);
    why->object.retained = ga_rows_number(rows);
    why->objects = 1;
    why->bytes = why->object.size;
    uint64_t group_id = ga_rows_number(rows);
    if (group_id == GA_UNKNOWN) {
        why->garbage_objects = 1;
        why->garbage_bytes = why->bytes;
        return;
    }
    struct ga_why_group group = {.objects = 1, .bytes = why->bytes, .example = why->object.address};
    add_group(reader, group_id, full, group, why);
}

bool ga_why_read_object(const struct ga_dump *dump, uint64_t id, bool full, struct ga_why *why,
                        struct ga_error *error) {
    struct ga_chain_reader reader;
    ga_chain_reader_open(&reader, dump, &why->names);
    struct ga_rows rows =
        ga_rows_open(dump, &why->names,
                     "SELECT o.address, o.size, t.name, o.gen, o.gen_before, o.retained, o.group_id"
                     " FROM objects o LEFT JOIN types t ON t.id = o.type_id"
                     " WHERE o.id = ?");
    if (ga_rows_find(&rows, id)) {
        why->object.address = ga_rows_number(&rows);
        why->object.size = ga_rows_count(&rows);
        read_object(&rows, &reader, full, why);
    }
    bool has_chains = ga_chain_reader_close(&reader, error);
    return ga_rows_close(&rows, error) && has_chains;
}

void ga_why_free(struct ga_why *why) {
    for (size_t i = 0; i < why->groups.count; i++)
        ga_array_free(&why->groups.items[i].chain);
    ga_array_free(&why->groups);
    ga_map_free(&why->groups_by_chain);
    ga_names_free(&why->names);
    *why = (struct ga_why){0};
}
