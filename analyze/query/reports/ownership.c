#include "query/reports/ownership.h"

#include "query/rows.h"
#include "rules/origin.h"

#include <string.h>

static enum ga_origin read_origin(struct ga_rows *rows) {
    const char *name = ga_rows_name(rows);
    enum ga_origin origin = GA_ORIGIN_USER;
    while (origin > GA_ORIGIN_FRAMEWORK && strcmp(name, ga_origin_name(origin)) != 0)
        origin--;
    return origin;
}

bool ga_ownership_read(const struct ga_dump *dump, struct ga_map *origins, struct ga_error *error) {
    if (sqlite3_table_column_metadata(dump->database, NULL, "types", "origin", NULL, NULL, NULL,
                                      NULL, NULL) != SQLITE_OK)
        return true;
    struct ga_names names = {0};
    struct ga_rows rows =
        ga_rows_open(dump, &names, "SELECT name, origin FROM types WHERE name NOT LIKE '%]'");
    while (ga_rows_next(&rows)) {
        const char *type = ga_rows_name(&rows);
        ga_rows_keep(&rows, ga_origin_learn(origins, type, read_origin(&rows)));
    }
    ga_names_free(&names);
    return ga_rows_close(&rows, error);
}

static void mark_list(const struct ga_map *origins, ga_finding_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        struct ga_finding *finding = &list->items[i];
        for (size_t j = 0; j < finding->types.count; j++) {
            struct ga_type_share *share = &finding->types.items[j];
            share->users = ga_origin_of_name(origins, share->type) == GA_ORIGIN_USER;
        }
        for (size_t j = 0; j < finding->methods.count; j++) {
            struct ga_method_share *share = &finding->methods.items[j];
            share->users = ga_origin_of_name(origins, share->method) == GA_ORIGIN_USER;
        }
    }
}

bool ga_ownership_mark(const struct ga_dump *dump, struct ga_conclusions *conclusions,
                       struct ga_error *error) {
    struct ga_map origins = {0};
    bool ok = ga_ownership_read(dump, &origins, error);
    mark_list(&origins, &conclusions->findings);
    mark_list(&origins, &conclusions->retainers);
    ga_map_free(&origins);
    return ok;
}
