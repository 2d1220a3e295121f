#include "query/series/allocators.h"

#include "base/map.h"
#include "base/numbers.h"
#include "query/rows.h"

#include <string.h>

#define LIVE_BY_METHOD                                                                             \
    "SELECT method, total(value), total(samples) FROM samples WHERE kind = 'live' GROUP BY 1"

static struct ga_allocator read_row(struct ga_rows *rows) {
    struct ga_allocator row = {.method = ga_rows_name(rows)};
    row.bytes = ga_rows_count(rows);
    row.samples = ga_rows_count(rows);
    return row;
}

static int compare_allocators(const void *left, const void *right) {
    const struct ga_allocator *a = left;
    const struct ga_allocator *b = right;
    return a->bytes != b->bytes ? GA_ORDER(b->bytes, a->bytes) : strcmp(a->method, b->method);
}

bool ga_allocators_read(const struct ga_dump *old, const struct ga_dump *new,
                        struct ga_names *names, ga_allocator_list *list, struct ga_error *error) {
    struct ga_map index_by_method = {0};
    struct ga_rows rows = ga_rows_open(new, names, LIVE_BY_METHOD);
    while (ga_rows_next(&rows)) {
        struct ga_allocator row = read_row(&rows);
        ga_rows_keep(&rows,
                     ga_map_put(&index_by_method, (uintptr_t)row.method, (uint32_t)list->count) &&
                         ga_array_push(list, row));
    }
    bool ok = ga_rows_close(&rows, error);
    rows = ga_rows_open(old, names, LIVE_BY_METHOD);
    while (ok && ga_rows_next(&rows)) {
        struct ga_allocator row = read_row(&rows);
        uint32_t index = ga_map_get(&index_by_method, (uintptr_t)row.method);
        if (index == GA_NONE)
            continue;
        list->items[index].bytes = ga_excess(list->items[index].bytes, row.bytes);
        list->items[index].samples = ga_excess(list->items[index].samples, row.samples);
    }
    ok = ga_rows_close(&rows, error) && ok;
    ga_map_free(&index_by_method);
    ga_array_sort(list, compare_allocators);
    while (list->count > 0 && list->items[list->count - 1].bytes == 0)
        list->count--;
    return ok;
}
