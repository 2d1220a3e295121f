#include "render/text/values.h"

#include "base/unicode.h"
#include "base/units.h"
#include "spool/format.h"

#define EXAMPLE_BYTES 40

void ga_render_value(struct ga_page *page, const struct ga_shown_value *value, size_t most_bytes) {
    size_t whole = strlen(value->text);
    size_t shown = whole > most_bytes ? ga_unicode_character_start(value->text, most_bytes) : whole;
    bool is_string = value->form == GA_SHOWN_STRING;
    ga_page_add(page, is_string ? "\"%.*s\"" : "%.*s", (int)shown, value->text);
    if (is_string && (shown < whole || value->length > GA_SPOOL_CHARACTERS_MAX))
        ga_page_add(page, "... (%s characters)", ga_units_count(value->length).text);
}

void ga_render_examples_sentence(struct ga_page *page, const struct ga_examples *examples) {
    ga_page_add(page, examples->are_keys ? "First keys:" : "First items:");
    for (size_t i = 0; i < examples->count; i++) {
        ga_page_add(page, i > 0 ? ", " : " ");
        ga_render_value(page, &examples->items[i], EXAMPLE_BYTES);
    }
    ga_page_add(page, ".");
}

void ga_render_examples(struct ga_page *page, const struct ga_examples *examples) {
    if (examples->count == 0)
        return;
    ga_page_add(page, "   ");
    ga_render_examples_sentence(page, examples);
    ga_page_end_line(page);
}

void ga_render_value_json(struct ga_json *json, const char *key,
                          const struct ga_shown_value *value) {
    if (value->text == NULL || value->form != GA_SHOWN_NUMBER) {
        ga_json_string(json, key, value->text);
        return;
    }
    ga_json_item(json, key);
    ga_text_add(&json->text, value->text);
}

void ga_render_examples_json(struct ga_json *json, const struct ga_examples *examples) {
    if (examples->count == 0)
        return;
    ga_json_open_line(json, examples->are_keys ? "first_keys" : "first_items", '[');
    for (size_t i = 0; i < examples->count; i++)
        ga_render_value_json(json, NULL, &examples->items[i]);
    ga_json_close(json, ']');
}
