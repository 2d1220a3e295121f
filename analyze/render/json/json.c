#include "render/json/json.h"

#include "format/escape.h"
#include "spool/facts.h"

#include <inttypes.h>

static void break_line(struct ga_json *json) {
    ga_text_format(&json->text, "\n%*s", 2 * (int)json->depth, "");
}

void ga_json_item(struct ga_json *json, const char *key) {
    if (json->has_item)
        ga_text_add(&json->text, json->line_depth != 0 ? ", " : ",");
    if (json->line_depth == 0 && json->depth > 0)
        break_line(json);
    if (key != NULL) {
        ga_escape_json(&json->text, key, strlen(key));
        ga_text_add(&json->text, ": ");
    }
    json->has_item = true;
}

void ga_json_open(struct ga_json *json, const char *key, char bracket) {
    ga_json_item(json, key);
    ga_text_add_bytes(&json->text, &bracket, 1);
    json->depth++;
    json->has_item = false;
}

void ga_json_open_line(struct ga_json *json, const char *key, char bracket) {
    ga_json_open(json, key, bracket);
    if (json->line_depth == 0)
        json->line_depth = json->depth;
}

void ga_json_close(struct ga_json *json, char bracket) {
    json->depth--;
    if (json->line_depth == 0 && json->has_item)
        break_line(json);
    if (json->line_depth > json->depth)
        json->line_depth = 0;
    ga_text_add_bytes(&json->text, &bracket, 1);
    json->has_item = true;
    if (json->depth == 0)
        ga_text_add(&json->text, "\n");
}

void ga_json_start(struct ga_json *json) {
    ga_json_open(json, NULL, '{');
    ga_json_number(json, "format", GA_JSON_FORMAT);
}

void ga_json_string(struct ga_json *json, const char *key, const char *string) {
    ga_json_item(json, key);
    if (string == NULL)
        ga_text_add(&json->text, "null");
    else
        ga_escape_json(&json->text, string, strlen(string));
}

void ga_json_strings(struct ga_json *json, const char *key, const char *const *strings,
                     size_t count) {
    ga_json_open(json, key, '[');
    for (size_t i = 0; i < count; i++)
        ga_json_string(json, NULL, strings[i]);
    ga_json_close(json, ']');
}

void ga_json_number(struct ga_json *json, const char *key, uint64_t number) {
    ga_json_item(json, key);
    if (number == GA_UNKNOWN)
        ga_text_add(&json->text, "null");
    else
        ga_text_format(&json->text, "%" PRIu64, number);
}

void ga_json_milliseconds(struct ga_json *json, const char *key, uint64_t microseconds) {
    if (microseconds == GA_UNKNOWN) {
        ga_json_number(json, key, GA_UNKNOWN);
        return;
    }
    ga_json_number(json, key, microseconds / 1000);
    ga_text_format(&json->text, ".%03u", (unsigned)(microseconds % 1000));
}

void ga_json_share(struct ga_json *json, const char *key, double share) {
    unsigned parts = (unsigned)(share * 10000 + 0.5);
    ga_json_item(json, key);
    ga_text_format(&json->text, "%u.%04u", parts / 10000, parts % 10000);
}

void ga_json_bool(struct ga_json *json, const char *key, bool value) {
    ga_json_item(json, key);
    ga_text_add(&json->text, value ? "true" : "false");
}
