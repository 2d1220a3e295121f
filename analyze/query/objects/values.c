#include "query/objects/values.h"

#include "query/objects/inspection.h"
#include "rules/entries.h"

bool ga_values_read_summary(const struct ga_dump *dump, struct ga_value_summary *summary,
                            struct ga_error *error) {
    *summary = (struct ga_value_summary){0};
    if (!ga_dump_has_column(dump, "value_summary", "strings"))
        return true;
    struct ga_rows rows = ga_rows_open(
        dump, NULL, "SELECT cut_strings, cut_objects, left_out_objects FROM value_summary");
    summary->has_values = ga_rows_next(&rows);
    if (summary->has_values) {
        summary->cut_strings = ga_rows_count(&rows);
        summary->cut_objects = ga_rows_count(&rows);
        summary->left_out_objects = ga_rows_count(&rows);
    }
    return ga_rows_close(&rows, error);
}

/* Its own value, or the first string among its members. */
static struct ga_shown_value value_of(const struct ga_inspection *inspection, size_t index) {
    const struct ga_member *members = inspection->members.items;
    for (size_t i = index + 1;
         i < inspection->members.count && members[i].level > members[index].level; i++) {
        if (members[i].object.value.form == GA_SHOWN_STRING)
            return members[i].object.value;
    }
    return members[index].object.value;
}

bool ga_values_read_examples(const struct ga_dump *dump, const char *holder, struct ga_names *names,
                             struct ga_examples *examples, struct ga_error *error) {
    struct ga_inspection inspection = {1, GA_MOST_EXAMPLES, .depth = 2};
    bool ok = ga_inspection_read_holder(dump, holder, &inspection, error);
    const struct ga_member *members = inspection.members.items;
    size_t held = 0;
    while (held < inspection.members.count && !members[held].is_held)
        held++;
    struct ga_examples found[2] = {{.are_keys = false}, {.are_keys = true}};
    uint64_t next[2] = {0};
    for (size_t i = held + 1;
         ok && i < inspection.members.count && members[i].level > members[held].level; i++) {
        bool is_key = ga_entries_part_of(members[i].field) == GA_ENTRY_KEY;
        struct ga_shown_value value = value_of(&inspection, i);
        if (members[i].level != members[held].level + 1 || members[i].entry >= GA_MOST_EXAMPLES ||
            members[i].entry < next[is_key] || value.text == NULL)
            continue;
        next[is_key] = members[i].entry + 1;
        value.text = ga_names_add(names, value.text);
        found[is_key].items[found[is_key].count++] = value;
        ok = value.text != NULL || ga_fail_memory(error);
    }
    *examples = ok ? found[found[true].count > 0] : (struct ga_examples){0};
    ga_inspection_free(&inspection);
    return ok;
}

bool ga_values_read_duplicates(const struct ga_dump *dump, struct ga_names *names,
                               ga_quoted_strings *list, struct ga_error *error) {
    if (!ga_dump_has_column(dump, "duplicate_strings", "copies"))
        return true;
    struct ga_rows rows =
        ga_rows_open(dump, names,
                     "SELECT d.holder, s.text, s.length, d.copies, d.bytes FROM duplicate_strings d"
                     " JOIN strings s USING(object_id) ORDER BY d.rowid");
    while (ga_rows_next(&rows)) {
        struct ga_quoted_string row = {.holder = ga_rows_name(&rows),
                                       .value.form = GA_SHOWN_STRING};
        row.value.text = ga_rows_name(&rows);
        row.value.length = ga_rows_count(&rows);
        row.copies = ga_rows_count(&rows);
        row.bytes = ga_rows_count(&rows);
        ga_rows_keep(&rows, ga_array_push(list, row));
    }
    return ga_rows_close(&rows, error);
}
