#include "render/text/inspection.h"

#include "base/units.h"
#include "render/short_name.h"
#include "render/text/values.h"

#include <inttypes.h>

enum {
    FIRST_COLUMN = 11,
    INDENT = 2,
    VALUE_BYTES = 60,
    WHOLE_VALUE_BYTES = 4096
};

static void add_heading(struct ga_page *page, const struct ga_inspection *inspection) {
    size_t instances = 0;
    for (size_t i = 0; i < inspection->members.count; i++)
        instances += inspection->members.items[i].level == 0;
    if (inspection->holder != NULL)
        ga_short_holder(page, inspection->holder, GA_HOLDER_COLUMNS);
    else
        ga_page_styled(page, GA_STYLE_STRONG, "%s", inspection->type);
    ga_page_add(page, inspection->holder != NULL ? " points at " : " has ");
    ga_page_count(page, inspection->objects, "live object");
    if (instances == 1 && inspection->objects > 1)
        ga_page_add(page, ". The one that retains most");
    else if (instances < inspection->objects)
        ga_page_add(page, ". The %zu that retain most", instances);
    ga_page_line(page, instances > 0 ? ":" : ".");
}

static void add_retained(struct ga_page *page, const struct ga_member *member) {
    if (member->object.id == 0)
        return;
    if (member->is_shared || member->object.retained == 0)
        ga_page_styled(page, GA_STYLE_FAINT, "%9s", member->is_shared ? "shared" : "garbage");
    else
        ga_page_add(page, "%9s", ga_units_size(member->object.retained).text);
}

static void add_name(struct ga_page *page, const struct ga_member *member) {
    bool is_named = member->field != NULL && strcmp(member->field, "[]") != 0;
    if (member->entry != GA_UNKNOWN)
        ga_page_add(page, "[%" PRIu64 "]%s", member->entry, is_named ? "." : "");
    if (is_named)
        ga_page_styled(page, member->is_held ? GA_STYLE_STRONG : GA_STYLE_PLAIN, "%s",
                       member->field);
    if (is_named || member->entry != GA_UNKNOWN)
        ga_page_add(page, member->object.value.text != NULL ? " = " : ": ");
}

static void add_object(struct ga_page *page, const struct ga_member *member) {
    static const char *const words[] = {[GA_COUNT_EXACT] = "", "about ", "over "};
    ga_short_type(page, member->object.type);
    if (member->object.method != NULL) {
        ga_page_add(page, " -> ");
        ga_short_member(page, member->object.method);
    }
    if (member->count_kind != GA_COUNT_NONE)
        ga_page_add(page, ", %s%s %s", words[member->count_kind],
                    ga_units_count(member->count).text, member->count == 1 ? "entry" : "entries");
}

static void add_member(struct ga_page *page, const struct ga_member *member) {
    add_retained(page, member);
    ga_page_pad(page, FIRST_COLUMN + INDENT * (size_t)member->level, 0);
    add_name(page, member);
    bool has_value = member->object.value.text != NULL;
    if (has_value)
        ga_render_value(page, &member->object.value,
                        member->level > 0 ? VALUE_BYTES : WHOLE_VALUE_BYTES);
    else
        add_object(page, member);
    if (!has_value || member->level == 0)
        ga_page_styled(page, GA_STYLE_FAINT, "  0x%" PRIx64, member->object.address);
    if (member->is_repeated)
        ga_page_styled(page, GA_STYLE_FAINT, " (see above)");
    if (member->more_fields > 0)
        ga_page_add(page, " (without its last %s references)",
                    ga_units_count(member->more_fields).text);
    ga_page_end_line(page);
}

static void add_notes(struct ga_page *page, const struct ga_inspection *inspection,
                      const struct ga_value_summary *values) {
    ga_page_gap(page);
    if (inspection->is_cut)
        ga_page_line(page, "It stops at %s lines.", ga_units_count(GA_INSPECTION_MOST_LINES).text);
    ga_page_wrap(page, 0,
                 "The sizes are what each retains; a shared object would stay alive without this "
                 "reference. To go further, inspect an address, or raise --depth.");
    if (!values->has_values)
        ga_page_line(
            page, "For strings and numbers, take the capture or read the core dump with --values.");
    if (values->left_out_objects > 0)
        ga_page_line(page, "%s objects were past the limit on values, and have none.",
                     ga_units_count(values->left_out_objects).text);
}

void ga_render_inspection(struct ga_page *page, const struct ga_inspection *inspection,
                          const struct ga_value_summary *values) {
    if (inspection->type != NULL || inspection->holder != NULL)
        add_heading(page, inspection);
    for (size_t i = 0; i < inspection->members.count; i++) {
        const struct ga_member *member = &inspection->members.items[i];
        if (member->level == 0 && (i == 0 || member[-1].level > 0))
            ga_page_gap(page);
        add_member(page, member);
    }
    if (inspection->members.count > 0)
        add_notes(page, inspection, values);
}
