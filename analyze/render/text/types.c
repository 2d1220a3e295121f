#include "render/text/lists.h"

#include "base/units.h"
#include "render/text/table.h"

enum {
    MOST_SHOWN = 30
};

static void add_row(struct ga_table *table, const struct ga_type_list *list,
                    const struct ga_type_total *type) {
    ga_table_cell(table, GA_RIGHT, "%s", ga_units_count(type->objects).text);
    ga_table_cell(table, GA_RIGHT, "%s", ga_units_size(type->bytes).text);
    ga_table_cell(table, GA_RIGHT, "%s", ga_units_size(type->retained).text);
    for (uint64_t gen = 0; gen <= GA_GEN_OLDEST; gen++) {
        uint64_t bytes = 0;
        for (size_t i = type->first_part; i < type->first_part + type->part_count; i++)
            bytes += list->parts.items[i].gen == gen ? list->parts.items[i].bytes : 0;
        ga_table_cell(table, GA_RIGHT, "%s", bytes > 0 ? ga_units_size(bytes).text : "-");
    }
    ga_table_cell(table, GA_LEFT, "%s", type->name);
}

void ga_render_types(struct ga_page *page, const struct ga_type_list *list, bool all) {
    struct ga_table table = ga_table_with_heading(
        (const char *[]){"Objects", "Bytes", "Retained", "gen0", "gen1", "gen2", "Type", NULL});
    struct ga_type_total sum = {0};
    for (size_t i = 0; i < list->types.count; i++) {
        const struct ga_type_total *type = &list->types.items[i];
        if (all || i < MOST_SHOWN)
            add_row(&table, list, type);
        sum.objects += type->objects;
        sum.bytes += type->bytes;
        sum.live_bytes += type->live_bytes;
    }
    ga_table_finish(&table, page);

    ga_page_gap(page);
    ga_page_add(page, "The heap has %s in ", ga_units_size(sum.bytes).text);
    ga_page_count(page, sum.objects, "object");
    ga_page_add(page, " of ");
    ga_page_count(page, list->types.count, "type");
    ga_page_line(page, "%s.", !all && list->types.count > MOST_SHOWN ? " (--all lists them)" : "");
    if (sum.live_bytes < sum.bytes)
        ga_page_line(page, "%s of it is garbage that a later collection will free.",
                     ga_units_size(sum.bytes - sum.live_bytes).text);
}

static void add_part_json(struct ga_json *json, const struct ga_type_part *part) {
    ga_json_open_line(json, NULL, '{');
    ga_json_number(json, "gen", part->gen);
    ga_json_number(json, "space", part->space);
    ga_json_number(json, "objects", part->objects);
    ga_json_number(json, "bytes", part->bytes);
    ga_json_number(json, "retained", part->retained);
    ga_json_close(json, '}');
}

void ga_render_types_json(struct ga_json *json, const struct ga_type_list *list) {
    ga_json_start(json);
    ga_json_open(json, "types", '[');
    for (size_t i = 0; i < list->types.count; i++) {
        const struct ga_type_total *type = &list->types.items[i];
        ga_json_open(json, NULL, '{');
        ga_json_string(json, "type", type->name);
        ga_json_number(json, "objects", type->objects);
        ga_json_number(json, "bytes", type->bytes);
        ga_json_number(json, "retained", type->retained);
        ga_json_number(json, "live_objects", type->live_objects);
        ga_json_number(json, "live_bytes", type->live_bytes);
        ga_json_open(json, "generations", '[');
        for (size_t j = 0; j < type->part_count; j++)
            add_part_json(json, &list->parts.items[type->first_part + j]);
        ga_json_close(json, ']');
        ga_json_close(json, '}');
    }
    ga_json_close(json, ']');
    ga_json_close(json, '}');
}
