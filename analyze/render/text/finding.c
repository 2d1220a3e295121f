#include "render/text/finding.h"

#include "base/units.h"
#include "format/escape.h"
#include "render/short_name.h"
#include "render/text/chain.h"
#include "render/text/lines.h"
#include "render/text/sampling.h"
#include "render/text/values.h"

enum {
    INDENT = 3,
    LIST_COLUMN = 13,
    HOLDERS_SHOWN = 4,
    JOINT_COLUMNS = GA_HOLDER_COLUMNS - sizeof " and 99 others together",
    SHARES_SHOWN = 3,
    CALLERS_SHOWN = 2
};

/* As many as fit whole, beside the words that join them. The first is shown in any case. */
static size_t count_shown(const ga_name_list *holders) {
    size_t most = holders->count > HOLDERS_SHOWN ? HOLDERS_SHOWN - 1 : holders->count;
    size_t columns = 0;
    for (size_t i = 0; i < most; i++) {
        struct ga_page name = {0};
        ga_page_add(&name, ", %s", holders->items[i]);
        columns += ga_escape_width(ga_text_string(&name.text));
        ga_page_free(&name);
        if (i > 0 && columns > JOINT_COLUMNS)
            return i;
    }
    return most;
}

static void add_holders(struct ga_page *page, const struct ga_finding *finding) {
    size_t count = finding->holders.count;
    size_t shown = count_shown(&finding->holders);
    if (count == 0)
        ga_page_add(page, "An unnamed holder");
    for (size_t i = 0; i < shown; i++) {
        ga_page_add(page, "%s", i == 0 ? "" : (i + 1 == count ? " and " : ", "));
        ga_short_holder(page, finding->holders.items[i],
                        count > 1 ? JOINT_COLUMNS : GA_HOLDER_COLUMNS);
    }
    if (shown < count) {
        ga_page_add(page, " and ");
        ga_page_count(page, count - shown, "other");
    }
    if (count > 1)
        ga_page_add(page, " together");
}

void ga_render_headline(struct ga_page *page, const struct ga_finding *finding, bool is_retainer,
                        uint64_t whole) {
    add_holders(page, finding);
    ga_page_add(page, " %s%s %s in ", is_retainer ? "retain" : "hold",
                finding->holders.count > 1 ? "" : "s", ga_units_size(finding->bytes).text);
    ga_page_count(page, finding->objects, "object");
    if (whole > 0)
        ga_page_add(page, " (%s%s)", ga_page_percent(finding->bytes, whole).text,
                    is_retainer ? " of the heap" : "");
    if (finding->kind == GA_FINDING_DEAD_HOLDER)
        ga_page_add(page, ", though its owner is garbage");
    if (finding->kind == GA_FINDING_FINALIZER)
        ga_page_add(page, ", waiting to be finalized");
}

void ga_render_places(struct ga_page *page, const struct ga_finding *finding, bool all) {
    ga_render_lines(page, ga_finding_lines(finding), finding->holders.count > 1, all);
    ga_render_examples(page, &finding->examples);
    for (size_t i = 0; i < finding->declarations.count; i++) {
        const struct ga_declaration *declaration = &finding->declarations.items[i];
        ga_page_add(page, "%*s", INDENT, "");
        if (finding->holders.count > 1)
            ga_page_add(page, "%s is declared", declaration->name);
        else
            ga_page_add(page, "Declared");
        ga_page_line(page, " at %s:%u", declaration->file, declaration->line);
    }
    const char *callback = ga_finding_callback(finding);
    if (callback != NULL && finding->declarations.count > 0)
        ga_page_line(page, "%*sIn a callback that calls %s", INDENT, "", callback);
}

static void start_item(struct ga_page *page, size_t index, const char *label) {
    if (index == 0)
        ga_page_add(page, "%*s%s", INDENT, "", label);
    ga_page_pad(page, LIST_COLUMN, 0);
}

static void add_rest(struct ga_page *page, size_t count, size_t shown, const char *noun) {
    if (count <= shown)
        return;
    ga_page_pad(page, LIST_COLUMN, 0);
    ga_page_add(page, "and ");
    ga_page_count(page, count - shown, noun);
    ga_page_end_line(page);
}

static void add_types(struct ga_page *page, const struct ga_finding *finding, size_t most) {
    for (size_t i = 0; i < finding->types.count && i < most; i++) {
        const struct ga_type_share *share = &finding->types.items[i];
        start_item(page, i, "Objects:");
        ga_page_add(page, "%s x ", ga_units_count(share->objects).text);
        ga_short_type(page, share->type);
        ga_page_line(page, " (%s)", ga_units_size(share->bytes).text);
    }
    add_rest(page, finding->types.count, most, "more type");
}

void ga_render_methods(struct ga_page *page, const struct ga_finding *finding, size_t most) {
    size_t shown = 0;
    for (int users = 1; users >= 0; users--) {
        for (size_t i = 0; i < finding->methods.count && shown < most; i++) {
            const struct ga_method_share *share = &finding->methods.items[i];
            if (share->users != users)
                continue;
            start_item(page, shown++, "Methods:");
            ga_page_line(page, "%s x %s", ga_units_count(share->count).text, share->method);
        }
    }
    add_rest(page, finding->methods.count, most, "more method");
}

/* The largest of the user's own types says more than the strings and arrays below it. */
static const char *telling_type(const struct ga_finding *finding) {
    for (size_t i = 0; i < finding->types.count; i++) {
        const struct ga_type_share *share = &finding->types.items[i];
        if (share->users && !ga_ends_with(share->type, "[]") &&
            share->objects >= finding->objects / 100)
            return share->type;
    }
    return finding->types.count > 0 ? finding->types.items[0].type : NULL;
}

void ga_render_finding_body(struct ga_page *page, const struct ga_finding *finding,
                            const char *dump_path, struct ga_detail detail) {
    ga_render_places(page, finding, detail.all);
    ga_page_gap(page);
    ga_render_chain(page, &finding->chain, detail.full);
    ga_page_gap(page);
    bool has_others = count_shown(&finding->holders) < finding->holders.count;
    for (size_t i = 0; has_others && i < finding->holders.count; i++) {
        start_item(page, i, "Holders:");
        ga_short_holder(page, finding->holders.items[i], GA_HOLDER_COLUMNS);
        ga_page_end_line(page);
    }
    add_types(page, finding, detail.all ? SIZE_MAX : SHARES_SHOWN);
    ga_render_methods(page, finding, detail.all ? SIZE_MAX : SHARES_SHOWN);
    ga_page_gap(page);
    ga_render_origins(page, finding, detail.all ? SIZE_MAX : SHARES_SHOWN,
                      detail.full ? SIZE_MAX : CALLERS_SHOWN);
    ga_page_gap(page);
    if (finding->holders.count > 1)
        ga_page_wrap(page, INDENT, "Each of them reaches these objects, so all have to let go.");
    if (finding->advice != NULL)
        ga_page_wrap(page, INDENT, "%s", finding->advice);

    /* `why` follows live objects only. */
    const char *type = telling_type(finding);
    if (type != NULL && finding->kind != GA_FINDING_DEAD_HOLDER) {
        ga_page_add(page, "%*sSee every path: ", INDENT, "");
        ga_page_command(page, "why", dump_path, type);
    }
}

static void add_shares_json(struct ga_json *json, const struct ga_finding *finding) {
    ga_json_open(json, "types", '[');
    for (size_t i = 0; i < finding->types.count; i++) {
        ga_json_open_line(json, NULL, '{');
        ga_json_string(json, "type", finding->types.items[i].type);
        ga_json_number(json, "objects", finding->types.items[i].objects);
        ga_json_number(json, "bytes", finding->types.items[i].bytes);
        ga_json_close(json, '}');
    }
    ga_json_close(json, ']');

    ga_json_open(json, "methods", '[');
    for (size_t i = 0; i < finding->methods.count; i++)
        ga_json_string(json, NULL, finding->methods.items[i].method);
    ga_json_close(json, ']');
    ga_json_open_line(json, "method_counts", '[');
    for (size_t i = 0; i < finding->methods.count; i++)
        ga_json_number(json, NULL, finding->methods.items[i].count);
    ga_json_close(json, ']');
}

static void add_declarations_json(struct ga_json *json, const struct ga_finding *finding) {
    ga_json_open(json, "declared_at", '[');
    for (size_t i = 0; i < finding->declarations.count; i++) {
        ga_json_open_line(json, NULL, '{');
        ga_json_string(json, "holder", finding->declarations.items[i].name);
        ga_json_string(json, "file", finding->declarations.items[i].file);
        ga_json_number(json, "line", finding->declarations.items[i].line);
        ga_json_close(json, '}');
    }
    ga_json_close(json, ']');
}

void ga_render_finding_json(struct ga_json *json, const struct ga_finding *finding) {
    ga_json_string(json, "kind", ga_finding_kind_name(finding->kind));
    ga_json_string(json, "fingerprint", finding->fingerprint);
    ga_json_open_line(json, "holders", '[');
    for (size_t i = 0; i < finding->holders.count; i++)
        ga_json_string(json, NULL, finding->holders.items[i]);
    ga_json_close(json, ']');
    ga_json_string(json, "holder_kind", ga_holder_kind_name(finding->holder_kind));
    add_declarations_json(json, finding);
    ga_render_lines_json(json, ga_finding_lines(finding));
    ga_render_examples_json(json, &finding->examples);
    ga_json_number(json, "bytes", finding->bytes);
    ga_json_number(json, "objects", finding->objects);
    ga_json_number(json, "edges", finding->edges);
    add_shares_json(json, finding);
    ga_render_chain_json(json, &finding->chain);
    ga_json_string(json, "pattern", finding->pattern);
    ga_json_string(json, "advice", finding->advice);
    ga_render_origins_json(json, finding);
}
