#include "render/text/lines.h"

#include "render/short_name.h"
#include "spool/facts.h"

enum {
    INDENT = 3,
    LINES_SHOWN = 3,
    HOLDERS_SHOWN = 3
};

const char *ga_render_file_name(const char *path) {
    const char *name = basename(path);
    return strrchr(name, '\\') != NULL ? strrchr(name, '\\') + 1 : name;
}

static size_t count_of(struct ga_lines lines, enum ga_line_action action) {
    size_t count = 0;
    for (size_t i = 0; i < lines.count; i++)
        count += lines.items[i].action == action;
    return count;
}

/* " at Outbox.cs:41, Retry.cs:7 and in Mailer.Send" */
static void add_places(struct ga_page *page, struct ga_lines lines, enum ga_line_action action,
                       bool all) {
    size_t count = count_of(lines, action);
    size_t shown = 0;
    const char *before = "";
    for (size_t i = 0; i < lines.count && (all || shown < LINES_SHOWN); i++) {
        const struct ga_source_line *row = &lines.items[i];
        if (row->action != action)
            continue;
        const char *word = row->file != NULL ? "at " : "in ";
        shown++;
        ga_page_add(page, "%s%s", shown == 1 ? " " : (shown == count ? " and " : ", "),
                    strcmp(word, before) == 0 ? "" : word);
        before = word;
        if (row->file != NULL)
            ga_page_add(page, "%s:%u", ga_render_file_name(row->file), row->line);
        else
            ga_short_member(page, row->method);
    }
    if (shown < count)
        ga_page_add(page, " and %zu more", count - shown);
    if (count >= GA_MOST_LINES)
        ga_page_add(page, " at least");
}

static void add_holder(struct ga_page *page, struct ga_lines lines, bool names_holder, bool all) {
    bool adds = count_of(lines, GA_LINE_ADDS) > 0;
    bool removes = count_of(lines, GA_LINE_REMOVES) > 0;
    if (names_holder) {
        ga_short_member(page, lines.items[0].holder);
        ga_page_add(page, ": %s", adds ? "added" : "found no line that adds");
    } else {
        ga_page_add(page, "%s", adds ? "Added" : "Found no line that adds");
    }
    add_places(page, lines, GA_LINE_ADDS, all);
    ga_page_add(page, "%s",
                removes ? "; removed" : (adds ? "; found no line that removes" : " or removes"));
    add_places(page, lines, GA_LINE_REMOVES, all);
    ga_page_add(page, ".");
}

void ga_render_lines_sentence(struct ga_page *page, struct ga_lines lines, bool names_holders,
                              bool all) {
    for (size_t first = 0, end = 0, shown = 0;
         first < lines.count && (all || shown < HOLDERS_SHOWN); first = end) {
        while (end < lines.count && lines.items[end].holder == lines.items[first].holder)
            end++;
        struct ga_lines own = {&lines.items[first], end - first};
        if (!ga_lines_were_searched(own))
            continue;
        ga_page_add(page, "%s", shown++ > 0 ? " " : "");
        add_holder(page, own, names_holders, all);
    }
}

void ga_render_lines(struct ga_page *page, struct ga_lines lines, bool names_holders, bool all) {
    if (!ga_lines_were_searched(lines))
        return;
    struct ga_page sentence = {0};
    ga_render_lines_sentence(&sentence, lines, names_holders, all);
    ga_page_wrap(page, INDENT, "%s", ga_text_string(&sentence.text));
    page->text.failed |= sentence.text.failed;
    ga_page_free(&sentence);
}

void ga_render_lines_json(struct ga_json *json, struct ga_lines lines) {
    for (enum ga_line_action action = GA_LINE_ADDS; action <= GA_LINE_REMOVES; action++) {
        ga_json_open(json, action == GA_LINE_ADDS ? "added_at" : "removed_at", '[');
        for (size_t i = 0; i < lines.count; i++) {
            const struct ga_source_line *row = &lines.items[i];
            if (row->action != action)
                continue;
            ga_json_open_line(json, NULL, '{');
            ga_json_string(json, "method", row->method);
            ga_json_string(json, "file", row->file);
            ga_json_number(json, "line", row->file != NULL ? row->line : GA_UNKNOWN);
            ga_json_close(json, '}');
        }
        ga_json_close(json, ']');
    }
    ga_json_bool(json, "lines_searched", ga_lines_were_searched(lines));
}
