#include "query/objects/object.h"

#include "base/text.h"
#include "spool/format.h"

#include <stdio.h>

/* JSON has no infinity. */
#define VALUE_COLUMNS                                                                              \
    "p.value, typeof(p.value) IN ('integer', 'real') AND p.value BETWEEN -1.79e308 AND 1.79e308"

void ga_object_reader_open(struct ga_object_reader *reader, const struct ga_dump *dump,
                           struct ga_names *names) {
    bool is_current = ga_dump_has_column(dump, "strings", "text");
    char sql[1024];
    snprintf(
        sql, sizeof sql,
        "SELECT t.name, m.name, o.address, o.size, o.retained, o.dominator_id, o.parent_id,"
        " g.objects, g.internal, %s FROM objects o LEFT JOIN types t ON t.id = o.type_id"
        " LEFT JOIN chain_groups g ON g.id = o.group_id"
        " LEFT JOIN delegates d ON d.object_id = o.id LEFT JOIN methods m ON m.id = d.method_id"
        " %s WHERE o.id = ?",
        is_current ? "c.entries, s.text, s.length, " VALUE_COLUMNS : "NULL, NULL, 0, NULL, 0",
        is_current ? "LEFT JOIN entry_counts c ON c.object_id = o.id"
                     " LEFT JOIN strings s ON s.object_id = o.id LEFT JOIN primitives p"
                     " ON p.object_id = o.id AND p.position = 0 AND p.field_id IS NULL"
                     " AND p.element IS NULL"
                   : "");
    *reader = (struct ga_object_reader){
        ga_rows_open(dump, names, sql),
        ga_rows_open(dump, names,
                     "SELECT f.name, r.field_id, r.dst_id FROM refs r"
                     " LEFT JOIN fields f ON f.id = r.field_id WHERE r.src_id = ? ORDER BY r.slot"),
        ga_rows_open(dump, names, "SELECT max(slot) + 1 FROM refs WHERE src_id = ?"),
        ga_rows_open(dump, names,
                     is_current ? "SELECT f.name, p.element, p.slot, " VALUE_COLUMNS
                                  " FROM primitives p LEFT JOIN fields f ON f.id = p.field_id"
                                  " WHERE p.object_id = ? ORDER BY p.position"
                                : "SELECT ? LIMIT 0")};
}

bool ga_object_reader_close(struct ga_object_reader *reader, struct ga_error *error) {
    bool ok = ga_rows_close(&reader->primitives, error);
    ok = ga_rows_close(&reader->last_reference, error) && ok;
    ok = ga_rows_close(&reader->references, error) && ok;
    return ga_rows_close(&reader->objects, error) && ok;
}

static struct ga_shown_value read_value(struct ga_rows *rows) {
    struct ga_shown_value value = {.text = ga_rows_text(rows)};
    value.form = ga_rows_count(rows) != 0 ? GA_SHOWN_NUMBER : GA_SHOWN_WORD;
    return value;
}

struct ga_object_row ga_object_read(struct ga_object_reader *reader, uint64_t id) {
    struct ga_rows *rows = &reader->objects;
    struct ga_object_row object = {.type = "", .entries = GA_UNKNOWN};
    if (!ga_rows_find(rows, id)) {
        ga_rows_reject(rows, "a reference leads to no object");
        return object;
    }
    object.id = id;
    object.type = ga_rows_name(rows);
    object.method = ga_rows_text(rows);
    object.address = ga_rows_number(rows);
    object.size = ga_rows_count(rows);
    object.retained = ga_rows_count(rows);
    object.dominator = ga_rows_number(rows);
    object.parent = ga_rows_number(rows);
    object.alike = ga_rows_count(rows);
    object.is_internal = ga_rows_count(rows) != 0;
    object.is_array = ga_ends_with(object.type, "[]") || ga_ends_with(object.type, ",]");
    object.entries = ga_rows_number(rows);
    object.value = (struct ga_shown_value){.text = ga_rows_text(rows), .form = GA_SHOWN_STRING};
    object.value.length = ga_rows_count(rows);
    if (object.value.text == NULL)
        object.value = read_value(rows);
    return object;
}

uint64_t ga_object_read_references(struct ga_object_reader *reader, uint64_t id, size_t most,
                                   ga_slot_list *list) {
    struct ga_rows *rows = &reader->references;
    size_t count = 0;
    for (bool found = ga_rows_find(rows, id); found; found = ga_rows_next(rows), count++) {
        if (count == most)
            return ga_rows_find(&reader->last_reference, id)
                       ? ga_rows_count(&reader->last_reference)
                       : count;
        struct ga_slot slot = {.field = ga_rows_text(rows), .source = id};
        slot.field_id = ga_rows_count(rows);
        slot.target = ga_rows_count(rows);
        ga_rows_keep(rows, ga_array_push(list, slot));
    }
    return count;
}

void ga_object_read_primitives(struct ga_object_reader *reader, uint64_t id, ga_slot_list *list) {
    struct ga_rows *rows = &reader->primitives;
    size_t most = list->count + GA_SPOOL_CONTENTS_MAX;
    for (bool found = ga_rows_find(rows, id); found && list->count < most;
         found = ga_rows_next(rows)) {
        struct ga_slot slot = {.field = ga_rows_text(rows), .source = id};
        slot.element = ga_rows_count(rows);
        slot.references_before = ga_rows_count(rows);
        slot.value = read_value(rows);
        ga_rows_keep(rows, slot.value.text == NULL || ga_array_push(list, slot));
    }
}

/* Addresses have no index, but ids are in their order. */
bool ga_object_find(const struct ga_dump *dump, uint64_t address, uint64_t *id,
                    struct ga_error *error) {
    if (!ga_dump_require_objects(dump, "an address", error))
        return false;
    struct ga_rows rows =
        ga_rows_open(dump, NULL, "SELECT address, size FROM objects WHERE id = ?");
    uint64_t below = 0;
    *id = 0;
    for (uint64_t stride = UINT64_C(1) << 31; stride > 0; stride /= 2) {
        uint64_t start = ga_rows_find(&rows, below + stride) ? ga_rows_number(&rows) : GA_UNKNOWN;
        if (start > address || start == GA_UNKNOWN)
            continue;
        below += stride;
        *id = start == address || address - start < ga_rows_count(&rows) ? below : 0;
    }
    return ga_rows_close(&rows, error);
}
