#include "render/text/lists.h"

#include "base/units.h"
#include "render/short_name.h"
#include "render/text/chain.h"

#include <inttypes.h>

enum {
    MOST_SHOWN = 10
};

static void add_chain(struct ga_page *page, const struct ga_why_group *group,
                      struct ga_detail detail) {
    ga_page_gap(page);
    ga_render_chain(page, &group->chain, detail.full);
    if (group->advice != NULL) {
        ga_page_gap(page);
        ga_page_wrap(page, 3, "If it holds too much: %s", group->advice);
    }
}

static void add_object(struct ga_page *page, const struct ga_why *why, struct ga_detail detail) {
    const struct ga_why_object *object = &why->object;
    ga_page_styled(page, GA_STYLE_STRONG, "%s", why->type);
    ga_page_add(page, " at 0x%" PRIx64 ": %s", object->address, ga_units_size(object->size).text);
    if (object->gen != GA_UNKNOWN)
        ga_page_add(page, " in gen%" PRIu64, object->gen);
    if (why->groups.count == 0) {
        ga_page_line(page, ". It is garbage: no root reaches it.");
        return;
    }
    const struct ga_why_group *group = &why->groups.items[0];
    if (object->retained != GA_UNKNOWN)
        ga_page_add(page, ", retaining %s", ga_units_size(object->retained).text);
    ga_page_add(page, ", held by ");
    ga_short_holder(page, group->holder, GA_HOLDER_COLUMNS);
    ga_page_line(page, ".");
    add_chain(page, group, detail);
}

static void add_amount(struct ga_page *page, const struct ga_why *why, uint64_t objects,
                       uint64_t bytes) {
    ga_page_add(page, "%s in ", ga_units_size(bytes).text);
    ga_page_count(page, objects, "object");
    ga_page_add(page, " (%s)", ga_page_percent(bytes, why->bytes).text);
}

static void add_group(struct ga_page *page, const struct ga_why *why, size_t index,
                      struct ga_detail detail) {
    const struct ga_why_group *group = &why->groups.items[index];
    ga_page_gap(page);
    ga_page_add(page, "%zu. ", index + 1);
    ga_short_holder(page, group->holder, GA_HOLDER_COLUMNS);
    ga_page_add(page, " holds ");
    add_amount(page, why, group->objects, group->bytes);
    ga_page_end_line(page);
    add_chain(page, group, detail);
}

void ga_render_why(struct ga_page *page, const struct ga_why *why, struct ga_detail detail) {
    if (why->of_one_object) {
        add_object(page, why, detail);
        return;
    }
    ga_page_styled(page, GA_STYLE_STRONG, "%s", why->type);
    ga_page_add(page, ": %s in ", ga_units_size(why->bytes).text);
    ga_page_count(page, why->objects, "object");
    ga_page_line(page, ".");

    struct ga_why_group rest = {0};
    for (size_t i = 0; i < why->groups.count; i++) {
        if (detail.all || i < MOST_SHOWN) {
            add_group(page, why, i, detail);
        } else {
            rest.objects += why->groups.items[i].objects;
            rest.bytes += why->groups.items[i].bytes;
        }
    }
    ga_page_gap(page);
    if (rest.objects > 0) {
        ga_page_count(page, why->groups.count - MOST_SHOWN, "more chain");
        ga_page_add(page, ": ");
        add_amount(page, why, rest.objects, rest.bytes);
        ga_page_line(page, "; --all lists every one.");
    }
    if (why->garbage_objects > 0) {
        ga_page_add(page, "Garbage, which no root reaches: ");
        add_amount(page, why, why->garbage_objects, why->garbage_bytes);
        ga_page_line(page, ".");
    }
    ga_page_trim(page);
}

void ga_render_why_json(struct ga_json *json, const struct ga_why *why) {
    ga_json_start(json);
    ga_json_string(json, "type", why->type);
    ga_json_number(json, "objects", why->objects);
    ga_json_number(json, "bytes", why->bytes);
    if (why->of_one_object) {
        ga_json_open_line(json, "object", '{');
        ga_json_number(json, "address", why->object.address);
        ga_json_number(json, "size", why->object.size);
        ga_json_number(json, "gen_before", why->object.gen_before);
        ga_json_number(json, "gen", why->object.gen);
        ga_json_number(json, "retained", why->object.retained);
        ga_json_close(json, '}');
    }
    ga_json_open(json, "groups", '[');
    for (size_t i = 0; i < why->groups.count; i++) {
        const struct ga_why_group *group = &why->groups.items[i];
        ga_json_open(json, NULL, '{');
        ga_json_string(json, "holder", group->holder);
        ga_json_number(json, "objects", group->objects);
        ga_json_number(json, "bytes", group->bytes);
        ga_json_number(json, "example", group->example);
        ga_render_chain_json(json, &group->chain);
        ga_json_string(json, "pattern", group->pattern);
        ga_json_string(json, "advice", group->advice);
        ga_json_close(json, '}');
    }
    ga_json_close(json, ']');
    ga_json_open_line(json, "garbage", '{');
    ga_json_number(json, "objects", why->garbage_objects);
    ga_json_number(json, "bytes", why->garbage_bytes);
    ga_json_close(json, '}');
    ga_json_close(json, '}');
}
