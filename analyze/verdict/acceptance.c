#include "verdict/acceptance.h"

#include "base/text.h"
#include "input/common/file.h"

#include <fnmatch.h>
#include <jansson.h>

#define MOST_BYTES 64000000
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define BLANKS " \t\r\n"

bool ga_acceptance_add(struct ga_acceptance *acceptance, const char *pattern) {
    const char *pooled = ga_names_add(&acceptance->names, pattern);
    return pooled != NULL && ga_array_push(&acceptance->patterns, pooled);
}

/* A holder that was bounded then is not accepted if it leaks now. */
static bool add_json(struct ga_acceptance *acceptance, const char *text, const char *path,
                     struct ga_error *error) {
    static const char *const lists[] = {"holders", "findings", "retainers"};
    json_error_t problem;
    json_t *result = json_loads(text, 0, &problem);
    if (result == NULL)
        return ga_fail(error, "%s is not valid JSON, at line %d: %s", path, problem.line,
                       problem.text);
    bool ok = json_is_array(json_object_get(result, "holders")) ||
              json_object_get(result, "passed") ||
              ga_fail(error, "%s is not the JSON of `genaware leaks` or `genaware check`", path);
    for (size_t list = 0; list < GA_COUNT_OF(lists); list++) {
        const json_t *items = json_object_get(result, lists[list]);
        for (size_t i = 0; ok && i < json_array_size(items); i++) {
            const json_t *item = json_array_get(items, i);
            const char *fingerprint = json_string_value(json_object_get(item, "fingerprint"));
            const char *verdict = json_string_value(json_object_get(item, "verdict"));
            if (fingerprint != NULL &&
                (verdict == NULL || strcmp(verdict, "leak") == 0 ||
                 json_integer_value(json_object_get(item, "grown_bytes")) > 0))
                ok = ga_acceptance_add(acceptance, fingerprint) || ga_fail_memory(error);
        }
    }
    json_decref(result);
    return ok;
}

static bool add_lines(struct ga_acceptance *acceptance, char *text) {
    bool ok = true;
    for (char *line; ok && (line = strsep(&text, "\r\n")) != NULL;) {
        line += strspn(line, BLANKS);
        size_t length = strcspn(line, "#");
        while (length > 0 && strchr(BLANKS, line[length - 1]) != NULL)
            length--;
        line[length] = '\0';
        ok = length == 0 || ga_acceptance_add(acceptance, line);
    }
    return ok;
}

bool ga_acceptance_add_file(struct ga_acceptance *acceptance, const char *path,
                            struct ga_error *error) {
    struct ga_input_file file = {0};
    struct ga_text text = {0};
    bool ok = ga_input_file_open(path, &file, error) &&
              (file.length <= MOST_BYTES ||
               ga_fail(error, "%s is larger than a baseline may be, 64 MB", path));
    if (ok && file.length > 0) {
        ga_text_add_bytes(&text, (const char *)file.bytes, file.length);
        ok = (!text.failed || ga_fail_memory(error)) &&
             (strlen(text.bytes.items) == file.length ||
              ga_fail(error, "%s is not UTF-8 text; save it as that", path));
    }
    if (ok && file.length > 0) {
        char *start = text.bytes.items;
        start += ga_starts_with(start, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
        ok = start[strspn(start, BLANKS)] == '{'
                 ? add_json(acceptance, start, path, error)
                 : add_lines(acceptance, start) || ga_fail_memory(error);
    }
    ga_text_free(&text);
    ga_input_file_close(&file);
    return ok;
}

/* From its start or from after a dot or a space, up to its end or to the " -> " in it. */
static bool matches(const char *pattern, const char *holder) {
    size_t length = strlen(pattern);
    for (const char *part = holder; *part != '\0'; part++) {
        if (part > holder && part[-1] != '.' && part[-1] != ' ')
            continue;
        if (fnmatch(pattern, part, FNM_NOESCAPE) == 0 ||
            (strncmp(part, pattern, length) == 0 && (part[length] == '\0' || part[length] == ' ')))
            return true;
    }
    return false;
}

bool ga_acceptance_covers(const struct ga_acceptance *acceptance, const char *holder,
                          const char *fingerprint) {
    for (size_t i = 0; i < acceptance->patterns.count; i++) {
        const char *pattern = acceptance->patterns.items[i];
        if (strcmp(pattern, fingerprint) == 0 || matches(pattern, holder))
            return true;
    }
    return false;
}

void ga_acceptance_free(struct ga_acceptance *acceptance) {
    ga_array_free(&acceptance->patterns);
    ga_names_free(&acceptance->names);
}
