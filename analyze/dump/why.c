#include "dump/why.h"

#include "dump/fold.h"

/* A row of chain_groups. */
struct link {
    uint64_t parent_id;
    const char *type; /* or the root's description */
    const char *field;
    const char *folded_field;
    const char *repeat_field;
    uint32_t repeat;
    uint32_t flags;
};

/* Builds chains, and reads each row that they pass through once. */
struct climber {
    struct ga_rows rows;
    bool full;
    GA_ARRAY(struct link) links;
    struct ga_map links_by_id;
    struct ga_map groups_by_chain;
};

static void start_climbing(struct climber *climber, const struct ga_dump *dump, bool full,
                           struct ga_why *why) {
    *climber = (struct climber){.full = full};
    climber->rows = ga_rows_open(
        dump, &why->names,
        "SELECT g.parent_id, coalesce(g.root, t.name), g.field, g.folded_field, g.repeat_field,"
        " g.repeat, g.internal FROM chain_groups g LEFT JOIN types t ON t.id = g.type_id"
        " WHERE g.id = ?");
}

static bool stop_climbing(struct climber *climber, struct ga_error *error) {
    ga_array_free(&climber->links);
    ga_map_free(&climber->links_by_id);
    ga_map_free(&climber->groups_by_chain);
    return ga_rows_close(&climber->rows, error);
}

static bool find_link(struct climber *climber, uint64_t id, struct link *link) {
    uint32_t index = ga_map_get(&climber->links_by_id, id);
    if (index < climber->links.count) {
        *link = climber->links.items[index];
        return true;
    }
    struct ga_rows *rows = &climber->rows;
    if (!ga_rows_find(rows, id)) {
        ga_rows_reject(rows, "a step of a chain is missing");
        return false;
    }
    link->parent_id = ga_rows_number(rows);
    link->type = ga_rows_name(rows);
    link->field = ga_rows_text(rows);
    link->folded_field = ga_rows_text(rows);
    link->repeat_field = ga_rows_text(rows);
    link->repeat = (uint32_t)ga_rows_count(rows);
    link->flags = ga_rows_count(rows) != 0 ? GA_STEP_INTERNAL : 0;
    if (link->parent_id == GA_UNKNOWN)
        link->flags = GA_STEP_ROOT;
    else if (link->parent_id >= id)
        ga_rows_reject(rows, "a chain does not end at a root");
    ga_rows_keep(rows, ga_map_put(&climber->links_by_id, id, (uint32_t)climber->links.count) &&
                           ga_array_push(&climber->links, *link));
    return !rows->failed;
}

static void reverse(ga_chain *chain) {
    for (size_t i = 0; i < chain->count / 2; i++) {
        struct ga_step step = chain->items[i];
        chain->items[i] = chain->items[chain->count - 1 - i];
        chain->items[chain->count - 1 - i] = step;
    }
}

static void build_chain(struct climber *climber, uint64_t id, ga_chain *chain) {
    struct link below = {0};
    struct link link;
    for (; id != GA_UNKNOWN && find_link(climber, id, &link); id = link.parent_id) {
        struct ga_step step = {.type = link.type,
                               .field = below.field,
                               .folded_field = below.folded_field,
                               .gen_before = GA_GEN_UNKNOWN,
                               .gen = GA_GEN_UNKNOWN,
                               .repeat = 1,
                               .flags = link.flags};
        ga_rows_keep(&climber->rows, ga_array_push(chain, step));
        if (link.repeat_field != NULL && link.repeat > 0) {
            step.field = link.repeat_field;
            step.folded_field = NULL;
            step.repeat = link.repeat;
            ga_rows_keep(&climber->rows, ga_array_push(chain, step));
        }
        below = link;
    }
    reverse(chain);
    if (!climber->full)
        ga_fold_chain(chain);
}

/* Strings come from one pool, so their addresses stand for them. */
static uint64_t hash_chain(const ga_chain *chain) {
    uint64_t hash = 0;
    for (size_t i = 0; i < chain->count; i++) {
        hash = ga_map_hash(hash + (uintptr_t)chain->items[i].type);
        hash = ga_map_hash(hash + (uintptr_t)chain->items[i].field);
    }
    return hash;
}

static bool same_chain(const ga_chain *a, const ga_chain *b) {
    bool same = a->count == b->count;
    for (size_t i = 0; same && i < a->count; i++)
        same = a->items[i].type == b->items[i].type && a->items[i].field == b->items[i].field;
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

static void add_group(struct climber *climber, uint64_t id, struct ga_why_group group,
                      struct ga_why *why) {
    build_chain(climber, id, &group.chain);
    uint64_t hash = hash_chain(&group.chain);
    uint32_t index = ga_map_get(&climber->groups_by_chain, hash);
    if (index < why->groups.count && same_chain(&why->groups.items[index].chain, &group.chain))
        merge(&why->groups.items[index], &group);
    else if (ga_map_put(&climber->groups_by_chain, hash, (uint32_t)why->groups.count) &&
             ga_array_push(&why->groups, group))
        return;
    else
        ga_rows_keep(&climber->rows, false);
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

    struct climber climber;
    start_climbing(&climber, dump, full, why);
    struct ga_rows rows = ga_rows_open(
        dump, &why->names,
        "SELECT id, holder, objects, bytes, (SELECT address FROM objects o WHERE o.id = example_id)"
        " FROM chain_groups WHERE objects > 0 AND type_id IN (SELECT id FROM types WHERE name = ?)"
        " ORDER BY bytes DESC, id");
    if (!rows.failed)
        sqlite3_bind_text(rows.statement, 1, why->type, -1, SQLITE_STATIC);
    while (!climber.rows.failed && ga_rows_next(&rows)) {
        uint64_t id = ga_rows_number(&rows);
        struct ga_why_group group = {.holder = ga_rows_text(&rows)};
        group.objects = ga_rows_count(&rows);
        group.bytes = ga_rows_count(&rows);
        group.example = ga_rows_number(&rows);
        add_group(&climber, id, group, why);
    }
    ga_array_sort(&why->groups, compare_groups);
    bool climbed = stop_climbing(&climber, error);
    return ga_rows_close(&rows, error) && climbed;
}

/* The id of the last object at or below the address, or 0. Addresses have no index, but ids are in
 * their order. */
static bool search_address(const struct ga_dump *dump, uint64_t address, uint64_t *id,
                           struct ga_error *error) {
    struct ga_rows rows = ga_rows_open(dump, NULL, "SELECT address FROM objects WHERE id = ?");
    *id = 0;
    for (uint64_t stride = UINT64_C(1) << 31; stride > 0; stride /= 2) {
        if (ga_rows_find(&rows, *id + stride) && ga_rows_number(&rows) <= address)
            *id += stride;
    }
    return ga_rows_close(&rows, error);
}

static void read_object(struct ga_rows *rows, struct climber *climber, struct ga_why *why) {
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
    struct ga_why_group group = {.holder = ga_rows_text(rows),
                                 .objects = 1,
                                 .bytes = why->bytes,
                                 .example = why->object.address};
    add_group(climber, group_id, group, why);
}

bool ga_why_read_address(const struct ga_dump *dump, uint64_t address, bool full,
                         struct ga_why *why, struct ga_error *error) {
    uint64_t id;
    if (!search_address(dump, address, &id, error))
        return false;
    struct climber climber;
    start_climbing(&climber, dump, full, why);
    struct ga_rows rows = ga_rows_open(
        dump, &why->names,
        "SELECT o.address, o.size, t.name, o.gen, o.gen_before, o.retained, o.group_id, g.holder"
        " FROM objects o LEFT JOIN types t ON t.id = o.type_id"
        " LEFT JOIN chain_groups g ON g.id = o.group_id WHERE o.id = ?");
    if (ga_rows_find(&rows, id)) {
        why->object.address = ga_rows_number(&rows);
        why->object.size = ga_rows_count(&rows);
        if (address == why->object.address || address - why->object.address < why->object.size)
            read_object(&rows, &climber, why);
    }
    bool climbed = stop_climbing(&climber, error);
    return ga_rows_close(&rows, error) && climbed;
}

void ga_why_free(struct ga_why *why) {
    for (size_t i = 0; i < why->groups.count; i++)
        ga_array_free(&why->groups.items[i].chain);
    ga_array_free(&why->groups);
    ga_names_free(&why->names);
    *why = (struct ga_why){0};
}
