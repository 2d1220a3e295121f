#include "query/objects/inspection.h"

#include "format/dump.h"

#include <stdio.h>

struct inspector {
    struct ga_object_reader reader;
    struct ga_inspection *inspection;
    struct ga_map is_opened;
    uint64_t held; /* what the holder's field leads to, or 0 */
};

static void add_member(struct inspector *inspector, struct ga_member member, uint64_t depth);

// NOLINTNEXTLINE(misc-no-recursion): bounded by GA_INSPECTION_MOST_DEPTH
static void add_slots(struct inspector *inspector, const ga_slot_list *slots, bool are_entries,
                      unsigned level, uint64_t depth) {
    for (size_t i = 0; i < slots->count && !inspector->inspection->is_cut; i++) {
        const struct ga_slot *slot = &slots->items[i];
        struct ga_member member = {.level = level,
                                   .field = slot->field,
                                   .entry = are_entries ? slot->element : GA_UNKNOWN,
                                   .object.value = slot->value};
        if (slot->target != 0) {
            member.object = ga_object_read(&inspector->reader, slot->target);
            member.is_shared =
                member.object.retained > 0 && member.object.dominator != slot->source;
        }
        member.is_held = level == 1 && slot->target != 0 && slot->target == inspector->held;
        add_member(inspector, member, depth + member.is_held);
    }
}

// NOLINTNEXTLINE(misc-no-recursion): bounded by GA_INSPECTION_MOST_DEPTH
static void add_member(struct inspector *inspector, struct ga_member member, uint64_t depth) {
    struct ga_inspection *inspection = inspector->inspection;
    struct ga_object_reader *reader = &inspector->reader;
    inspection->is_cut = inspection->members.count == GA_INSPECTION_MOST_LINES;
    if (inspection->is_cut)
        return;
    uint64_t id = member.object.id;
    struct ga_entries entries = {0};
    if (id != 0)
        entries = ga_entries_read(reader, &member.object, depth > 0 ? inspection->most_entries : 0);
    member.count_kind = entries.kind;
    member.count = entries.count;
    if (depth > 0 && entries.fields.count + entries.slots.count > 0) {
        member.is_repeated = member.level > 0 && ga_map_get(&inspector->is_opened, id) != GA_NONE;
        member.is_open =
            !member.is_repeated && ga_object_keep(reader, ga_map_put(&inspector->is_opened, id, 0));
        member.more_fields = member.is_open ? entries.more_fields : 0;
    }
    if (ga_object_keep(reader, ga_array_push(&inspection->members, member)) && member.is_open) {
        add_slots(inspector, &entries.fields, false, member.level + 1, depth - 1);
        add_slots(inspector, &entries.slots, true, member.level + 1, depth - 1);
    }
    ga_entries_free(&entries);
}

static void add_instance(struct inspector *inspector, uint64_t id, bool from_owner) {
    struct ga_member member = {.entry = GA_UNKNOWN,
                               .object = ga_object_read(&inspector->reader, id)};
    inspector->held = 0;
    if (from_owner && member.object.parent != GA_UNKNOWN) {
        struct ga_object_row owner = ga_object_read(&inspector->reader, member.object.parent);
        inspector->held = owner.is_array ? 0 : id;
        member.object = owner.is_array ? member.object : owner;
    }
    member.is_held = from_owner && inspector->held == 0;
    add_member(inspector, member, inspector->inspection->depth);
}

static bool finish(struct inspector *inspector, struct ga_error *error) {
    ga_map_free(&inspector->is_opened);
    return ga_object_reader_close(&inspector->reader, error);
}

bool ga_inspection_read_object(const struct ga_dump *dump, uint64_t id,
                               struct ga_inspection *inspection, struct ga_error *error) {
    struct inspector inspector = {.inspection = inspection};
    ga_object_reader_open(&inspector.reader, dump, &inspection->names);
    inspection->objects = 1;
    add_instance(&inspector, id, false);
    return finish(&inspector, error);
}

/* `groups` selects the ids and the objects of those that ?1 names. */
static bool read_groups(const struct ga_dump *dump, const char *groups, const char *name,
                        struct ga_inspection *inspection, struct ga_error *error) {
    if (name == NULL)
        return ga_fail_memory(error);
    bool is_listed = inspection->most_instances <= GA_DUMP_LARGEST_OF_A_GROUP &&
                     ga_dump_has_column(dump, "largest_objects", "retained");
    char sql[1024];
    snprintf(sql, sizeof sql,
             "WITH named AS (%s) SELECT %s, (SELECT sum(objects) FROM named) FROM %s"
             " WHERE group_id IN (SELECT id FROM named) ORDER BY retained DESC, 1 LIMIT ?2",
             groups, is_listed ? "object_id" : "id", is_listed ? "largest_objects" : "objects");
    struct inspector inspector = {.inspection = inspection};
    ga_object_reader_open(&inspector.reader, dump, &inspection->names);
    struct ga_rows rows = ga_rows_open(dump, NULL, sql);
    if (!rows.failed) {
        sqlite3_bind_text(rows.statement, 1, name, -1, SQLITE_STATIC);
        sqlite3_bind_int64(rows.statement, 2, (sqlite3_int64)inspection->most_instances);
    }
    while (ga_rows_next(&rows) && !inspection->is_cut) {
        add_instance(&inspector, ga_rows_count(&rows), inspection->holder != NULL);
        inspection->objects = ga_rows_count(&rows);
    }
    bool has_objects = finish(&inspector, error);
    return ga_rows_close(&rows, error) && has_objects;
}

bool ga_inspection_read_type(const struct ga_dump *dump, const char *type,
                             struct ga_inspection *inspection, struct ga_error *error) {
    inspection->type = ga_names_add(&inspection->names, type);
    return read_groups(dump,
                       "SELECT id, objects FROM chain_groups"
                       " WHERE type_id IN (SELECT id FROM types WHERE name = ?1)",
                       inspection->type, inspection, error);
}

/* The groups where a holder begins. A root has its name too, but no objects. */
#define STARTS                                                                                     \
    " FROM chain_groups g JOIN chain_groups p ON p.id = g.parent_id"                               \
    " WHERE (p.holder != g.holder OR p.parent_id IS NULL)"

/* A field that takes any object is a holder for each type: "Variable._value as Hashtable". */
#define FIELD "substr(g.holder, 1, instr(g.holder || ' as ', ' as ') - 1)"

static const char *headline_of(const struct ga_dump *dump) {
    return ga_dump_has_column(dump, "chain_groups", "headline")
               ? "coalesce(g.headline, iif(p.parent_id IS NULL, p.headline, NULL), g.holder)"
               : "g.holder";
}

bool ga_inspection_read_holder(const struct ga_dump *dump, const char *holder,
                               struct ga_inspection *inspection, struct ga_error *error) {
    char groups[512];
    snprintf(groups, sizeof groups,
             "SELECT g.id, g.objects" STARTS " AND ?1 IN (g.holder, " FIELD ", %s)",
             headline_of(dump));
    inspection->holder = ga_names_add(&inspection->names, holder);
    return read_groups(dump, groups, inspection->holder, inspection, error);
}

bool ga_inspection_find_holders(const struct ga_dump *dump, const char *typed,
                                struct ga_names *names, ga_name_list *holders, bool *only_near,
                                struct ga_error *error) {
    char sql[2048];
    snprintf(sql, sizeof sql,
             "SELECT name, iif(name = ?1, 2, lower(substr('.' || replace(name, '+', '.'), "
             "-length(?1) - 1))"
             " = lower('.' || replace(?1, '+', '.'))) fit"
             " FROM (SELECT g.holder name, g.bytes" STARTS " UNION SELECT %s, g.bytes" STARTS
             " UNION SELECT " FIELD ", g.bytes" STARTS ")"
             " WHERE instr(lower(replace(name, '+', '.')), lower(replace(?1, '+', '.')))"
             " GROUP BY name ORDER BY fit DESC, sum(bytes) DESC, name",
             headline_of(dump));
    struct ga_rows rows = ga_rows_open(dump, names, sql);
    if (!rows.failed)
        sqlite3_bind_text(rows.statement, 1, typed, -1, SQLITE_STATIC);
    uint64_t best = 0;
    while (ga_rows_next(&rows)) {
        const char *name = ga_rows_name(&rows);
        uint64_t fit = ga_rows_count(&rows);
        if (fit < best)
            break;
        best = fit;
        ga_rows_keep(&rows, ga_array_push(holders, name));
    }
    *only_near = best == 0;
    return ga_rows_close(&rows, error);
}

void ga_inspection_free(struct ga_inspection *inspection) {
    ga_array_free(&inspection->members);
    ga_names_free(&inspection->names);
}
