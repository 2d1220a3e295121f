#include "query/reports/declarations.h"

#include "query/rows.h"

/* One name has several only where two libraries define types of one name. */
#define MOST_FOR_A_NAME 8

struct index {
    GA_ARRAY(struct ga_declaration) all; /* by name */
    struct ga_map first;                 /* by the address of the pooled name */
};

static bool add_to_finding(const struct index *index, struct ga_finding *finding) {
    for (size_t i = 0; i < finding->holders.count; i++) {
        const char *holder = finding->holders.items[i];
        size_t first = ga_map_get(&index->first, (uintptr_t)holder);
        for (size_t at = first; at < index->all.count && at < first + MOST_FOR_A_NAME &&
                                index->all.items[at].name == holder;
             at++) {
            if (!ga_array_push(&finding->declarations, index->all.items[at]))
                return false;
        }
    }
    return true;
}

static bool add_to_list(const struct index *index, ga_finding_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        if (!add_to_finding(index, &list->items[i]))
            return false;
    }
    return true;
}

bool ga_declarations_read(const struct ga_dump *dump, struct ga_conclusions *conclusions,
                          struct ga_error *error) {
    struct index index = {0};
    struct ga_rows rows =
        ga_rows_open(dump, &conclusions->names,
                     "SELECT DISTINCT name, file, line FROM declarations ORDER BY 1, 2, 3");
    while (ga_rows_next(&rows)) {
        struct ga_declaration declaration = {.name = ga_rows_name(&rows)};
        declaration.file = ga_rows_name(&rows);
        declaration.line = (uint32_t)ga_rows_count(&rows);
        uint64_t key = (uintptr_t)declaration.name;
        bool indexed = ga_map_get(&index.first, key) != GA_NONE ||
                       ga_map_put(&index.first, key, (uint32_t)index.all.count);
        ga_rows_keep(&rows, indexed && ga_array_push(&index.all, declaration));
    }
    ga_rows_keep(&rows, add_to_list(&index, &conclusions->findings) &&
                            add_to_list(&index, &conclusions->retainers));
    bool ok = ga_rows_close(&rows, error);
    ga_array_free(&index.all);
    ga_map_free(&index.first);
    return ok;
}
