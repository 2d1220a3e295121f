#include "render/text/lists.h"

#include "base/units.h"
#include "render/short_name.h"
#include "render/text/table.h"

/* "2 -> 0", or "1,2 -> 0" for a field with owners of several ages. */
static void add_generations(struct ga_table *table, const struct ga_edge_field *field) {
    static const char *const sets[] = {"?", "0", "1", "0,1", "2", "0,2", "1,2", "0,1,2"};
    unsigned sources = 0;
    unsigned targets = 0;
    for (size_t i = 0; i < field->parts.count; i++) {
        const struct ga_edge_part *part = &field->parts.items[i];
        sources |= part->src_gen <= GA_GEN_OLDEST ? 1U << part->src_gen : 0;
        targets |= part->dst_gen <= GA_GEN_OLDEST ? 1U << part->dst_gen : 0;
    }
    ga_table_cell(table, GA_LEFT, "%s -> %s", sets[sources], sets[targets]);
}

static size_t count_target_types(const struct ga_edge_field *field, bool *failed) {
    struct ga_map seen = {0};
    for (size_t i = 0; i < field->parts.count; i++)
        *failed |= !ga_map_put(&seen, (uintptr_t)field->parts.items[i].dst_type, 0);
    size_t count = seen.count;
    ga_map_free(&seen);
    return count;
}

static void add_row(struct ga_table *table, const struct ga_edge_field *field) {
    struct ga_page targets = {0};
    ga_short_type(&targets, field->parts.items[0].dst_type);
    size_t types = count_target_types(field, &table->text.failed);
    if (types > 1) {
        ga_page_add(&targets, " and ");
        ga_page_count(&targets, types - 1, "more type");
    }
    ga_table_cell(table, GA_RIGHT, "%s", ga_units_count(field->refs).text);
    ga_table_cell(table, GA_RIGHT, "%s", ga_units_size(field->bytes).text);
    add_generations(table, field);
    ga_table_cell(table, GA_LEFT, "%s -> %s", field->name, ga_text_string(&targets.text));
    table->text.failed |= targets.text.failed;
    ga_page_free(&targets);
}

void ga_render_edges(struct ga_page *page, const struct ga_edge_list *list) {
    if (list->fields.count == 0) {
        ga_page_line(page, "No older object points at a younger one.");
        return;
    }
    struct ga_table table =
        ga_table_with_heading((const char *[]){"Refs", "Bytes", "Gen", "Field -> target", NULL});
    uint64_t refs = 0;
    for (size_t i = 0; i < list->fields.count; i++) {
        add_row(&table, &list->fields.items[i]);
        refs += list->fields.items[i].refs;
    }
    ga_table_finish(&table, page);
    ga_page_gap(page);
    ga_page_count(page, refs, "reference");
    ga_page_add(page, " in ");
    ga_page_count(page, list->fields.count, "field");
    ga_page_line(page, ". Bytes are those of the targets alone; 'report' adds what they hold.");
}

static void add_part_json(struct ga_json *json, const struct ga_edge_part *part) {
    ga_json_open_line(json, NULL, '{');
    ga_json_string(json, "src_type", part->src_type);
    ga_json_number(json, "src_gen", part->src_gen);
    ga_json_string(json, "dst_type", part->dst_type);
    ga_json_number(json, "dst_gen", part->dst_gen);
    ga_json_number(json, "refs", part->refs);
    ga_json_number(json, "objects", part->objects);
    ga_json_number(json, "bytes", part->bytes);
    ga_json_close(json, '}');
}

void ga_render_edges_json(struct ga_json *json, const struct ga_edge_list *list) {
    ga_json_start(json);
    ga_json_open(json, "edges", '[');
    for (size_t i = 0; i < list->fields.count; i++) {
        const struct ga_edge_field *field = &list->fields.items[i];
        ga_json_open(json, NULL, '{');
        ga_json_string(json, "field", field->name);
        ga_json_number(json, "refs", field->refs);
        ga_json_number(json, "bytes", field->bytes);
        ga_json_open(json, "targets", '[');
        for (size_t j = 0; j < field->parts.count; j++)
            add_part_json(json, &field->parts.items[j]);
        ga_json_close(json, ']');
        ga_json_close(json, '}');
    }
    ga_json_close(json, ']');
    ga_json_close(json, '}');
}
