#include "render/results.h"

#include "format/escape.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

/* Columns are measured over this many rows at a time. */
enum {
    ROWS_HELD_BACK = 2000
};

struct ga_text *ga_results_output(struct ga_results *results) {
    return results->format == GA_RESULTS_JSON ? &results->json.text : &results->page.text;
}

static void start_json(struct ga_results *results) {
    if (results->format == GA_RESULTS_JSON && results->json.depth == 0)
        ga_json_open(&results->json, NULL, '[');
}

/* A join may give two columns one name, and in JSON the second would hide the first. */
static void add_key(struct ga_results *results, const char *name) {
    size_t known = results->keys.strings.count;
    bool ok = ga_names_add(&results->keys, name) != NULL;
    for (unsigned copy = 2; ok && results->keys.strings.count == known; copy++)
        ok = ga_names_format(&results->keys, "%s:%u", name, copy) != NULL;
    ga_results_output(results)->failed |= !ok;
}

void ga_results_add_column(struct ga_results *results, const char *name) {
    struct ga_text *out = &results->page.text;
    bool first = results->keys.strings.count == 0;
    add_key(results, name);
    start_json(results);
    if (results->format != GA_RESULTS_JSON && first && results->statements > 0)
        ga_text_add(out, "\n");
    if (results->format == GA_RESULTS_TABLE) {
        results->table.columns++;
        results->table.has_heading = true;
        ga_table_cell(&results->table, GA_LEFT, "%s", name);
    } else if (results->format == GA_RESULTS_CSV) {
        ga_text_add(out, first ? "" : ",");
        ga_escape_csv(out, name, strlen(name));
    }
}

/* The shortest that reads back as the same number. 1e999 is how SQLite writes infinity. */
static void add_real(struct ga_text *out, double real) {
    char digits[32] = "";
    for (int precision = 15; precision <= 17; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, real);
        if (strtod(digits, NULL) == real)
            break;
    }
    if (isinf(real))
        ga_text_add(out, real < 0 ? "-1e999" : "1e999");
    else
        ga_text_format(out, "%s%s", digits, strpbrk(digits, ".e") != NULL ? "" : ".0");
}

/* A number, or a blob in hexadecimal between `open` and `close`. */
static void add_plain(struct ga_text *out, struct ga_value value, const char *open,
                      const char *close) {
    if (value.kind == GA_VALUE_INTEGER) {
        ga_text_format(out, "%" PRId64, value.integer);
    } else if (value.kind == GA_VALUE_REAL) {
        add_real(out, value.real);
    } else {
        ga_text_add(out, open);
        for (size_t i = 0; i < value.length; i++)
            ga_text_format(out, "%02x", (uint8_t)value.bytes[i]);
        ga_text_add(out, close);
    }
}

static void add_to_table(struct ga_table *table, struct ga_value value) {
    if (value.kind == GA_VALUE_TEXT) {
        ga_table_cell_bytes(table, GA_LEFT, value.bytes, value.length);
        return;
    }
    struct ga_text cell = {0};
    if (value.kind == GA_VALUE_NULL)
        ga_text_add(&cell, "NULL");
    else
        add_plain(&cell, value, "x'", "'");
    ga_table_cell(table, value.kind == GA_VALUE_BLOB ? GA_LEFT : GA_RIGHT, "%s",
                  ga_text_string(&cell));
    table->text.failed |= cell.failed;
    ga_text_free(&cell);
}

static void add_to_csv(struct ga_text *out, size_t column, struct ga_value value) {
    ga_text_add(out, column == 0 ? "\n" : ",");
    if (value.kind == GA_VALUE_TEXT)
        ga_escape_csv(out, value.bytes, value.length);
    else if (value.kind != GA_VALUE_NULL)
        add_plain(out, value, "", "");
}

static void add_to_json(struct ga_results *results, size_t column, struct ga_value value) {
    struct ga_json *json = &results->json;
    if (column == 0)
        ga_json_open_line(json, NULL, '{');
    ga_json_item(json, results->keys.strings.items[column]);
    if (value.kind == GA_VALUE_NULL)
        ga_text_add(&json->text, "null");
    else if (value.kind == GA_VALUE_TEXT)
        ga_escape_json(&json->text, value.bytes, value.length);
    else
        add_plain(&json->text, value, "\"", "\"");
    if (column + 1 == results->keys.strings.count)
        ga_json_close(json, '}');
}

void ga_results_add_value(struct ga_results *results, struct ga_value value) {
    size_t columns = results->keys.strings.count;
    if (columns == 0)
        return;
    size_t column = results->values++ % columns;
    if (results->format == GA_RESULTS_JSON) {
        add_to_json(results, column, value);
    } else if (results->format == GA_RESULTS_CSV) {
        add_to_csv(&results->page.text, column, value);
    } else {
        add_to_table(&results->table, value);
        if (results->values % (columns * ROWS_HELD_BACK) == 0)
            ga_table_flush(&results->table, &results->page);
    }
}

void ga_results_end_statement(struct ga_results *results) {
    if (results->keys.strings.count == 0)
        return;
    if (results->format == GA_RESULTS_CSV)
        ga_text_add(&results->page.text, "\n");
    ga_table_finish(&results->table, &results->page);
    ga_names_free(&results->keys);
    results->values = 0;
    results->statements++;
}

void ga_results_end(struct ga_results *results) {
    start_json(results);
    if (results->format == GA_RESULTS_JSON)
        ga_json_close(&results->json, ']');
}

void ga_results_free(struct ga_results *results) {
    ga_table_finish(&results->table, &results->page);
    ga_page_free(&results->page);
    ga_text_free(&results->json.text);
    ga_names_free(&results->keys);
}
