#include "render/html/data.h"

#include "base/unicode.h"
#include "base/units.h"
#include "render/html/template.h"
#include "render/text/chain.h"
#include "render/text/values.h"

enum {
    LONGEST_TEXT = 1000,
    STEPS_AT_EACH_END = 12
};

/* Inside a script element, only these two can end it or change how its end is found. */
static bool starts_markup(const char *text) {
    return text[0] == '<' && (text[1] == '/' || text[1] == '!');
}

static const char escaped_bracket[] = "\\u003c";

void ga_html_start(struct ga_html *html, const char *command) {
    *html = (struct ga_html){0};
    ga_json_open_line(&html->json, NULL, '{');
    ga_json_string(&html->json, "command", command);
}

void ga_html_finish(struct ga_html *html, struct ga_text *out) {
    if (html->shortened)
        ga_text_format(&html->left_out, "Names are cut after %s bytes.\n",
                       ga_units_count(LONGEST_TEXT).text);
    ga_html_lines(html, "left_out", &html->left_out);
    ga_json_close(&html->json, '}');

    ga_text_add(out, (const char *)ga_html_before_data);
    const char *rest = ga_text_string(&html->json.text);
    for (const char *bracket; (bracket = strchr(rest, '<')) != NULL; rest = bracket + 1) {
        ga_text_add_bytes(out, rest, (size_t)(bracket - rest));
        ga_text_add(out, starts_markup(bracket) ? escaped_bracket : "<");
    }
    ga_text_add(out, rest);
    ga_text_add(out, (const char *)ga_html_after_data);
    out->failed |= html->json.text.failed || html->line.text.failed;
    ga_text_free(&html->json.text);
    ga_page_free(&html->line);
}

void ga_html_text(struct ga_html *html, const char *key, const char *text_or_null) {
    if (text_or_null == NULL || strlen(text_or_null) <= LONGEST_TEXT) {
        ga_json_string(&html->json, key, text_or_null);
        return;
    }
    static const char ellipsis[] = "…";
    char start[LONGEST_TEXT + sizeof ellipsis];
    size_t length = ga_unicode_character_start(text_or_null, LONGEST_TEXT);
    memcpy(mempcpy(start, text_or_null, length), ellipsis, sizeof ellipsis);
    ga_json_string(&html->json, key, start);
    html->shortened = true;
}

void ga_html_line(struct ga_html *html, const char *key) {
    ga_html_text(html, key, ga_text_string(&html->line.text));
    ga_text_truncate(&html->line.text, 0);
}

void ga_html_lines(struct ga_html *html, const char *key, struct ga_text *text) {
    ga_json_open(&html->json, key, '[');
    for (char *rest = text->bytes.items; rest != NULL && *rest != '\0';)
        ga_html_text(html, NULL, strsep(&rest, "\n"));
    ga_json_close(&html->json, ']');
    html->json.text.failed |= text->failed;
    ga_text_free(text);
}

void ga_html_examples(struct ga_html *html, const struct ga_examples *examples) {
    if (examples->count == 0)
        return;
    ga_render_examples_sentence(&html->line, examples);
    ga_html_line(html, "examples");
}

static void add_step(struct ga_html *html, const struct ga_step *step) {
    struct ga_json *json = &html->json;
    ga_html_text(html, "type", step->type);
    ga_render_step_type(&html->line, step);
    ga_html_line(html, "label");
    if (step->field != NULL)
        ga_html_text(html, "field", step->field);
    if (step->repeat > 1)
        ga_json_number(json, "repeat", step->repeat);
    if (step->gen_before != GA_GEN_UNKNOWN)
        ga_json_number(json, "gen_before", step->gen_before);
    if (step->gen != GA_GEN_UNKNOWN)
        ga_json_number(json, "gen", step->gen);
    if (step->flags & GA_STEP_ROOT)
        ga_json_bool(json, "root", true);
    if (step->flags & GA_STEP_CROSSES)
        ga_json_bool(json, "crosses", true);
    if (step->flags & GA_STEP_GROWS)
        ga_json_bool(json, "grows", true);
    if (step->flags & GA_STEP_HOLDER)
        ga_json_bool(json, "holder", true);
}

void ga_html_chain(struct ga_html *html, const ga_chain *chain) {
    ga_json_open(&html->json, "chain", '[');
    for (size_t i = 0; i < chain->count;) {
        size_t skipped = ga_chain_skippable(chain, i, STEPS_AT_EACH_END);
        ga_json_open(&html->json, NULL, '{');
        if (skipped > 1)
            ga_json_number(&html->json, "skipped", skipped);
        else
            add_step(html, &chain->items[i]);
        ga_json_close(&html->json, '}');
        i += skipped > 1 ? skipped : 1;
    }
    ga_json_close(&html->json, ']');
}

void ga_html_open_list(struct ga_html *html, const char *key, size_t allowance) {
    ga_json_open(&html->json, key, '[');
    html->allowance = allowance;
}

void ga_html_open_item(struct ga_html *html) {
    html->item_start = html->json.text.bytes.count;
    html->had_item = html->json.has_item;
    ga_json_open(&html->json, NULL, '{');
}

bool ga_html_close_item(struct ga_html *html) {
    ga_json_close(&html->json, '}');
    size_t size = 0;
    for (const char *at = ga_text_string(&html->json.text) + html->item_start; *at != '\0'; at++)
        size += starts_markup(at) ? strlen(escaped_bracket) : 1;
    if (size <= html->allowance) {
        html->allowance -= size;
        return true;
    }
    ga_text_truncate(&html->json.text, html->item_start);
    html->json.has_item = html->had_item;
    return false;
}

void ga_html_close_list(struct ga_html *html, size_t shown, size_t count, const char *what) {
    ga_json_close(&html->json, ']');
    if (shown < count)
        ga_text_format(&html->left_out, "%s of the %s %s.\n", ga_units_count(count - shown).text,
                       ga_units_count(count).text, what);
}
