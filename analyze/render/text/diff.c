#include "render/text/diff.h"

#include "base/units.h"
#include "render/json/memory.h"
#include "render/short_name.h"
#include "render/text/chain.h"
#include "render/text/lines.h"
#include "render/text/memory.h"
#include "render/text/report.h"
#include "render/text/table.h"
#include "render/text/values.h"
#include "verdict/prominence.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    TYPES_GROWN = 10,
    TYPES_SHRUNK = 5,
    HOLDERS_EACH_WAY = 5,
    TYPES_OF_A_HOLDER = 3,
    ALLOCATORS = 5
};

static struct ga_figure with_sign(struct ga_figure (*format)(uint64_t), int64_t delta) {
    struct ga_figure figure;
    snprintf(figure.text, sizeof figure.text, "%s%.30s", delta > 0 ? "+" : (delta < 0 ? "-" : ""),
             format(ga_magnitude(delta)).text);
    return figure;
}

static void add_change(struct ga_page *page, int64_t delta) {
    ga_page_add(page, " %s by %s", delta > 0 ? "grew" : "shrank",
                ga_units_size(ga_magnitude(delta)).text);
}

void ga_render_diff_headline(struct ga_page *page, const struct ga_diff *diff) {
    const struct ga_amounts *whole = &diff->comparison.whole;
    if (ga_bytes_delta(whole) == 0) {
        ga_page_add(page, "Live objects stayed at %s.", ga_units_size(whole->bytes[GA_NEW]).text);
        return;
    }
    ga_page_add(page, "Live objects");
    add_change(page, ga_bytes_delta(whole));
    ga_page_add(page, ", from %s to %s.", ga_units_size(whole->bytes[GA_OLD]).text,
                ga_units_size(whole->bytes[GA_NEW]).text);
}

void ga_render_holder_change(struct ga_page *page, const struct ga_holder_change *holder) {
    int64_t objects = ga_objects_delta(&holder->amounts);
    ga_short_holder(page, holder->holder, GA_HOLDER_COLUMNS);
    add_change(page, ga_bytes_delta(&holder->amounts));
    if (objects != 0)
        ga_page_add(page, " (%s object%s)", with_sign(ga_units_count, objects).text,
                    ga_magnitude(objects) == 1 ? "" : "s");
}

static void add_side(struct ga_page *page, const char *label, const struct ga_report *report) {
    const struct ga_capture_row *capture = &report->capture;
    ga_page_styled(page, GA_STYLE_FAINT, "%s: %s", label, report->path);
    if (capture->time != NULL)
        ga_page_styled(page, GA_STYLE_FAINT, ", captured %s", capture->time);
    ga_page_end_line(page);
}

static void add_warnings(struct ga_page *page, const struct ga_diff *diff) {
    ga_page_gap(page);
    if (ga_diff_is_reversed(diff)) {
        ga_page_styled(page, GA_STYLE_WARNING, "Warning: ");
        ga_page_line(page, GA_DIFF_REVERSED);
    }
    for (int side = 0; side < GA_SIDE_COUNT; side++) {
        for (size_t i = 0; i < diff->reports[side].warnings.count; i++) {
            ga_page_styled(page, GA_STYLE_WARNING, "Warning: ");
            ga_page_wrap(page, strlen("Warning: "), "In the %s dump: %s",
                         side == GA_OLD ? "old" : "new",
                         diff->reports[side].warnings.items[i].text);
        }
    }
}

static void add_types(struct ga_page *page, const ga_type_changes *types, bool all) {
    struct ga_table table = ga_table_with_heading(
        (const char *[]){"Bytes", "Objects", "Bytes now", "Objects now", "Type", NULL});
    size_t hidden = 0;
    for (size_t i = 0; i < types->count; i++) {
        const struct ga_amounts *amounts = &types->items[i].amounts;
        int64_t delta = ga_bytes_delta(amounts);
        if (!all && (delta >= 0 ? i >= TYPES_GROWN : i + TYPES_SHRUNK < types->count)) {
            hidden++;
            continue;
        }
        ga_table_cell(&table, GA_RIGHT, "%s", with_sign(ga_units_size, delta).text);
        ga_table_cell(&table, GA_RIGHT, "%s",
                      with_sign(ga_units_count, ga_objects_delta(amounts)).text);
        ga_table_cell(&table, GA_RIGHT, "%s", ga_units_size(amounts->bytes[GA_NEW]).text);
        ga_table_cell(&table, GA_RIGHT, "%s", ga_units_count(amounts->objects[GA_NEW]).text);
        ga_table_cell(&table, GA_LEFT, "%s", types->items[i].type);
    }
    ga_page_gap(page);
    ga_table_finish(&table, page);
    if (hidden > 0) {
        ga_page_count(page, hidden, "more type");
        ga_page_line(page, " changed less (--all lists every one).");
    }
}

static void add_holder(struct ga_page *page, const struct ga_diff *diff,
                       const struct ga_holder_change *holder, size_t number,
                       struct ga_detail detail) {
    ga_page_gap(page);
    ga_page_add(page, "%zu. ", number);
    ga_render_holder_change(page, holder);
    ga_page_end_line(page);
    ga_render_lines(page, ga_diff_lines(diff, holder), false, detail.all);
    ga_render_examples(page, &holder->examples);
    ga_page_gap(page);
    ga_render_chain(page, &holder->chain, detail.full);
    ga_page_gap(page);
    const ga_type_changes *types = &holder->types;
    for (size_t i = 0; i < types->count && (detail.all || i < TYPES_OF_A_HOLDER); i++) {
        const struct ga_type_change *type =
            &types->items[holder->side == GA_NEW ? i : types->count - 1 - i];
        int64_t objects = ga_objects_delta(&type->amounts);
        ga_page_add(page, "   %-9s", i == 0 ? "Objects:" : "");
        if (objects != 0)
            ga_page_add(page, "%s x ", with_sign(ga_units_count, objects).text);
        else
            ga_page_add(page, "resized ");
        ga_short_type(page, type->type);
        ga_page_line(page, " (%s)", with_sign(ga_units_size, ga_bytes_delta(&type->amounts)).text);
    }
    if (holder->advice != NULL && holder->side == GA_NEW) {
        ga_page_gap(page);
        ga_page_wrap(page, 3, "%s", holder->advice);
    }
    ga_page_add(page, "   See every path: ");
    ga_page_command(page, "why", diff->reports[holder->side].path, holder->telling_type);
    ga_page_add(page, "   See inside:     ");
    ga_page_command(page, "inspect", diff->reports[holder->side].path, holder->holder);
}

static void add_holders(struct ga_page *page, const struct ga_diff *diff, enum ga_side side,
                        struct ga_detail detail) {
    const struct ga_comparison *comparison = &diff->comparison;
    size_t count = comparison->holders.count;
    size_t shown = 0;
    size_t hidden = 0;
    uint64_t hidden_bytes = 0;
    for (size_t i = 0; i < count; i++) {
        const struct ga_holder_change *holder =
            &comparison->holders.items[side == GA_NEW ? i : count - 1 - i];
        if (holder->side != side)
            break;
        if (!detail.all &&
            (shown == HOLDERS_EACH_WAY || !ga_prominence_of_change(comparison, holder))) {
            hidden++;
            hidden_bytes += ga_magnitude(ga_bytes_delta(&holder->amounts));
            continue;
        }
        if (shown++ == 0)
            ga_page_heading(page, side == GA_NEW ? "Where the growth starts:" : "What shrank:");
        add_holder(page, diff, holder, shown, detail);
    }
    if (hidden > 0) {
        ga_page_gap(page);
        ga_page_count(page, hidden, shown > 0 ? "more holder" : "holder");
        ga_page_line(page, " %s by %s (--all lists every one).", side == GA_NEW ? "grew" : "shrank",
                     ga_units_size(hidden_bytes).text);
    }
}

static void add_allocators(struct ga_page *page, const struct ga_diff *diff, bool all) {
    const ga_allocator_list *allocators = &diff->allocators;
    if (allocators->count == 0)
        return;
    size_t shown = all || allocators->count < ALLOCATORS ? allocators->count : ALLOCATORS;
    struct ga_table table =
        ga_table_with_heading((const char *[]){"Bytes", "Samples", "Method", NULL});
    for (size_t i = 0; i < shown; i++) {
        ga_table_cell(&table, GA_RIGHT, "+%s", ga_units_size(allocators->items[i].bytes).text);
        ga_table_cell(&table, GA_RIGHT, "%s", ga_units_count(allocators->items[i].samples).text);
        ga_table_cell(&table, GA_LEFT, "%s", allocators->items[i].method);
    }
    ga_page_heading(page, "Who allocated the growth (estimated):");
    ga_page_gap(page);
    ga_table_finish(&table, page);
    if (shown < allocators->count) {
        ga_page_count(page, allocators->count - shown, "more method");
        ga_page_line(page, " allocated less (--all lists every one).");
    }
    ga_page_add(page, "See the stacks: ");
    ga_page_command(page, "profile --kind live", diff->reports[GA_NEW].path, NULL);
}

void ga_render_diff(struct ga_page *page, const struct ga_diff *diff, struct ga_detail detail) {
    ga_render_diff_headline(page, diff);
    ga_page_end_line(page);
    add_side(page, "Old", &diff->reports[GA_OLD]);
    add_side(page, "New", &diff->reports[GA_NEW]);
    add_warnings(page, diff);
    ga_render_memory_change(page, &diff->reports[GA_OLD].accounts, &diff->reports[GA_NEW].accounts);
    if (diff->comparison.types.count > 0)
        add_types(page, &diff->comparison.types, detail.all);
    else
        ga_page_line(page, "No type grew or shrank.");
    add_holders(page, diff, GA_NEW, detail);
    add_allocators(page, diff, detail.all);
    add_holders(page, diff, GA_OLD, detail);
    ga_page_trim(page);
}

static void add_deltas_json(struct ga_json *json, const struct ga_amounts *amounts) {
    ga_json_item(json, "objects_delta");
    ga_text_format(&json->text, "%" PRId64, ga_objects_delta(amounts));
    ga_json_item(json, "bytes_delta");
    ga_text_format(&json->text, "%" PRId64, ga_bytes_delta(amounts));
}

void ga_render_amounts_json(struct ga_json *json, const struct ga_amounts *amounts) {
    add_deltas_json(json, amounts);
    ga_json_number(json, "objects", amounts->objects[GA_NEW]);
    ga_json_number(json, "bytes", amounts->bytes[GA_NEW]);
}

static void add_types_json(struct ga_json *json, const ga_type_changes *types) {
    ga_json_open(json, "types", '[');
    for (size_t i = 0; i < types->count; i++) {
        ga_json_open_line(json, NULL, '{');
        ga_json_string(json, "type", types->items[i].type);
        ga_render_amounts_json(json, &types->items[i].amounts);
        ga_json_close(json, '}');
    }
    ga_json_close(json, ']');
}

static void add_side_json(struct ga_json *json, const struct ga_diff *diff, enum ga_side side) {
    const struct ga_report *report = &diff->reports[side];
    ga_json_open(json, side == GA_OLD ? "old" : "new", '{');
    ga_json_string(json, "path", report->path);
    ga_json_string(json, "time", report->capture.time);
    ga_json_number(json, "objects", diff->comparison.whole.objects[side]);
    ga_json_number(json, "bytes", diff->comparison.whole.bytes[side]);
    ga_render_parts_json(json, &report->accounts);
    ga_render_warnings_json(json, &report->warnings);
    ga_json_close(json, '}');
}

void ga_render_diff_json(struct ga_json *json, const struct ga_diff *diff) {
    const struct ga_comparison *comparison = &diff->comparison;
    ga_json_start(json);
    add_side_json(json, diff, GA_OLD);
    add_side_json(json, diff, GA_NEW);
    add_deltas_json(json, &comparison->whole);
    add_types_json(json, &comparison->types);
    ga_json_open(json, "holders", '[');
    for (size_t i = 0; i < comparison->holders.count; i++) {
        const struct ga_holder_change *holder = &comparison->holders.items[i];
        ga_json_open(json, NULL, '{');
        ga_json_string(json, "holder", holder->holder);
        add_deltas_json(json, &holder->amounts);
        add_types_json(json, &holder->types);
        ga_render_chain_json(json, &holder->chain);
        ga_json_string(json, "pattern", holder->pattern);
        ga_json_string(json, "advice", holder->advice);
        ga_render_lines_json(json, ga_diff_lines(diff, holder));
        ga_render_examples_json(json, &holder->examples);
        ga_json_close(json, '}');
    }
    ga_json_close(json, ']');
    ga_json_open(json, "allocated_at", '[');
    for (size_t i = 0; i < diff->allocators.count; i++) {
        ga_json_open_line(json, NULL, '{');
        ga_json_string(json, "method", diff->allocators.items[i].method);
        ga_json_number(json, "bytes_delta", diff->allocators.items[i].bytes);
        ga_json_number(json, "samples_delta", diff->allocators.items[i].samples);
        ga_json_close(json, '}');
    }
    ga_json_close(json, ']');
    ga_json_close(json, '}');
}
