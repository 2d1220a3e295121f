#include "base/numbers.h"
#include "render/html/data.h"

#include "base/units.h"
#include "render/short_name.h"
#include "render/text/diff.h"

enum {
    CHAINS_OF_A_TYPE = 10,
    ROOM_OF_A_TYPE = 5000 /* bytes that the types before it leave for its first chain */
};

/* GA_UNKNOWN if none of its objects has a generation. */
static uint64_t young_bytes(const struct ga_type_list *list, const struct ga_type_total *type) {
    uint64_t young = 0;
    bool is_known = false;
    for (size_t i = type->first_part; i < type->first_part + type->part_count; i++) {
        is_known |= list->parts.items[i].gen != GA_UNKNOWN;
        young += list->parts.items[i].gen < GA_GEN_OLDEST ? list->parts.items[i].bytes : 0;
    }
    return is_known ? young : GA_UNKNOWN;
}

static void add_types(struct ga_html *html, const struct ga_type_list *list) {
    size_t shown = 0;
    ga_html_open_list(html, "types", GA_HTML_FOR_TYPES);
    for (; shown < list->types.count; shown++) {
        const struct ga_type_total *type = &list->types.items[shown];
        ga_html_open_item(html);
        ga_html_text(html, "type", type->name);
        ga_json_number(&html->json, "objects", type->objects);
        ga_json_number(&html->json, "bytes", type->bytes);
        ga_json_number(&html->json, "young", young_bytes(list, type));
        ga_json_number(&html->json, "retained", type->retained);
        if (!ga_html_close_item(html))
            break;
    }
    ga_html_close_list(html, shown, list->types.count,
                       "types, the smallest; genaware types --all lists them");
}

/* From both ends inwards, so that what changed least is what may be left out. */
static void add_changes(struct ga_html *html, const ga_type_changes *changes) {
    size_t first = 0;
    size_t end = changes->count;
    ga_html_open_list(html, "types", GA_HTML_FOR_TYPES);
    while (first < end) {
        bool grown = ga_bytes_delta(&changes->items[first].amounts) >=
                     -ga_bytes_delta(&changes->items[end - 1].amounts);
        ga_html_open_item(html);
        ga_html_add_type_change(html, &changes->items[grown ? first : end - 1]);
        if (!ga_html_close_item(html))
            break;
        first += grown;
        end -= !grown;
    }
    ga_html_close_list(html, changes->count - (end - first), changes->count,
                       "types that changed, the least; genaware diff --all lists them");
}

void ga_html_add_type_change(struct ga_html *html, const struct ga_type_change *change) {
    ga_html_text(html, "type", change->type);
    ga_render_amounts_json(&html->json, &change->amounts);
}

static void add_groups(struct ga_html *html, const struct ga_why *why, size_t most) {
    ga_html_open_item(html);
    ga_html_text(html, "type", why->type);
    ga_json_number(&html->json, "objects", why->objects);
    ga_json_number(&html->json, "bytes", why->bytes);
    ga_json_number(&html->json, "garbage_bytes", why->garbage_bytes);
    ga_json_number(&html->json, "chains", why->groups.count);
    ga_json_open(&html->json, "groups", '[');
    for (size_t i = 0; i < why->groups.count && i < most; i++) {
        const struct ga_why_group *group = &why->groups.items[i];
        ga_json_open(&html->json, NULL, '{');
        ga_html_text(html, "holder", group->holder);
        ga_json_number(&html->json, "objects", group->objects);
        ga_json_number(&html->json, "bytes", group->bytes);
        ga_html_chain(html, &group->chain);
        ga_json_close(&html->json, '}');
    }
    ga_json_close(&html->json, ']');
}

static void add_instances(struct ga_html *html, const struct ga_overview *overview) {
    size_t shown = 0;
    ga_html_open_list(html, "instances", GA_HTML_FOR_INSTANCES);
    for (size_t i = 0; i < overview->instances.count; i++) {
        size_t reserved =
            ga_least(html->allowance, (overview->instances.count - i - 1) * ROOM_OF_A_TYPE);
        html->allowance -= reserved;
        bool fits = false;
        for (size_t most = CHAINS_OF_A_TYPE; !fits && most > 0; most /= 2) {
            add_groups(html, &overview->instances.items[i], most);
            fits = ga_html_close_item(html);
        }
        html->allowance += reserved;
        shown += fits;
    }
    ga_html_close_list(html, shown, overview->types.types.count,
                       "types have no chains here; genaware why shows those of any type");
}

static void add_dominators(struct ga_html *html, const struct ga_overview *overview) {
    uint64_t unlisted = 0;
    for (size_t i = 0; i < overview->types.types.count; i++)
        unlisted += overview->types.types.items[i].live_bytes;
    ga_json_number(&html->json, "live_bytes", unlisted);
    ga_html_open_list(html, "dominators", GA_HTML_FOR_DOMINATORS);
    for (size_t i = 0; i < overview->dominators.count; i++) {
        const struct ga_dominator_row *row = &overview->dominators.items[i];
        ga_html_open_item(html);
        ga_json_number(&html->json, "parent", row->parent == GA_NONE ? GA_UNKNOWN : row->parent);
        ga_html_text(html, "type", row->type);
        ga_short_member(&html->line, row->holder != NULL ? row->holder : "");
        ga_html_line(html, "holder");
        ga_json_number(&html->json, "objects", row->objects);
        ga_json_number(&html->json, "bytes", row->bytes);
        ga_json_number(&html->json, "retained", row->retained);
        if (!ga_html_close_item(html))
            break;
        unlisted -= row->bytes < unlisted ? row->bytes : unlisted;
    }
    ga_json_close(&html->json, ']');
    if (unlisted > 0)
        ga_text_format(&html->left_out,
                       "The smallest branches of the dominator tree, with %s in all.\n",
                       ga_units_size(unlisted).text);
}

void ga_html_add_heap(struct ga_html *html, const struct ga_overview *overview,
                      const ga_type_changes *changes_or_null) {
    ga_html_add_timeline(html, &overview->timeline);
    if (changes_or_null != NULL)
        add_changes(html, changes_or_null);
    else
        add_types(html, &overview->types);
    add_instances(html, overview);
    add_dominators(html, overview);
}
