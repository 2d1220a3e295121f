#include "render/json/inspection.h"

#include "render/text/values.h"

static void add_member(struct ga_json *json, const struct ga_member *member) {
    static const char *const accuracies[] = {[GA_COUNT_EXACT] = "exact", "about", "over"};
    const struct ga_object_row *object = &member->object;
    if (member->level > 0) {
        ga_json_string(json, "field", member->field);
        ga_json_number(json, "entry", member->entry);
    }
    if (object->value.text != NULL)
        ga_render_value_json(json, "value", &object->value);
    if (object->value.text != NULL && object->value.form == GA_SHOWN_STRING)
        ga_json_number(json, "length", object->value.length);
    if (object->id == 0)
        return;
    ga_json_string(json, "type", object->type);
    ga_json_number(json, "address", object->address);
    ga_json_number(json, "size", object->size);
    ga_json_number(json, "retained", object->retained);
    ga_json_bool(json, "shared", member->is_shared);
    if (object->method != NULL)
        ga_json_string(json, "method", object->method);
    if (member->count_kind != GA_COUNT_NONE) {
        ga_json_number(json, "entries", member->count);
        ga_json_string(json, "accuracy", accuracies[member->count_kind]);
    }
}

void ga_render_inspection_json(struct ga_json *json, const struct ga_inspection *inspection,
                               const struct ga_value_summary *values) {
    ga_json_start(json);
    ga_json_string(json, "type", inspection->type);
    ga_json_string(json, "holder", inspection->holder);
    ga_json_number(json, "objects", inspection->objects);
    ga_json_bool(json, "has_values", values->has_values);
    ga_json_bool(json, "cut", inspection->is_cut);
    ga_json_open(json, "instances", '[');
    unsigned open = 0;
    for (size_t i = 0; i <= inspection->members.count; i++) {
        const struct ga_member *member =
            i < inspection->members.count ? &inspection->members.items[i] : NULL;
        for (; open > (member ? member->level : 0); open--) {
            ga_json_close(json, ']');
            ga_json_close(json, '}');
        }
        if (member == NULL)
            break;
        (member->is_open ? ga_json_open : ga_json_open_line)(json, NULL, '{');
        add_member(json, member);
        if (member->is_open)
            ga_json_open(json, "members", '[');
        else
            ga_json_close(json, '}');
        open += member->is_open;
    }
    ga_json_close(json, ']');
    ga_json_close(json, '}');
}
