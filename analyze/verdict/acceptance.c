#include "verdict/acceptance.h"

#include "base/text.h"
#include "format/json.h"
#include "input/common/file.h"

#include <fnmatch.h>

#define MOST_BYTES 64000000
#define BLANKS " \t\r\n"

bool ga_acceptance_add(struct ga_acceptance *acceptance, const char *pattern) {
    const char *pooled = ga_names_add(&acceptance->names, pattern);
    return pooled != NULL && ga_array_push(&acceptance->patterns, pooled);
}

static bool add_fingerprint(void *acceptance, const char *fingerprint, const char *unused) {
    (void)unused;
    return ga_acceptance_add(acceptance, fingerprint);
}

static bool note_key(void *found, const char *key, const char *unused) {
    (void)key;
    (void)unused;
    return *(bool *)found = true;
}

/* A holder that was bounded then is not accepted if it leaks now. */
static bool add_json(struct ga_acceptance *acceptance, const char *text, const char *path,
                     struct ga_error *error) {
    static const char keys[] =
        "SELECT key FROM json_each(?1) WHERE key = 'passed' OR key = 'holders' AND type = 'array'";
    static const char fingerprints[] =
        "SELECT json_extract(i.value, '$.fingerprint') f FROM json_each(?1) l, json_each(l.value) i"
        " WHERE l.key IN ('holders', 'parts', 'findings', 'retainers') AND l.type = 'array'"
        " AND CASE WHEN i.type = 'object' THEN f NOT NULL"
        " AND (coalesce(json_extract(i.value, '$.verdict'), 'leak') = 'leak'"
        " OR json_extract(i.value, '$.grown_bytes') > 0) END";
    bool is_ours = false;
    if (!ga_json_select(keys, text, note_key, &is_ours))
        return ga_fail(error, "%s is not valid JSON: it may be cut short, or edited by hand", path);
    if (!is_ours)
        return ga_fail(error, "%s is not the JSON of `genaware leaks` or `genaware check`", path);
    return ga_json_select(fingerprints, text, add_fingerprint, acceptance) || ga_fail_memory(error);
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
        char *start = ga_text_after_mark(text.bytes.items);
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
