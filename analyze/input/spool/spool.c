#include "input/spool/spool.h"

#include "input/common/encoding.h"
#include "input/spool/links.h"
#include "input/spool/types.h"

static int compare_collections(const void *a, const void *b) {
    return GA_ORDER(((const struct ga_collection *)a)->number,
                    ((const struct ga_collection *)b)->number);
}

/* A background collection is recorded when it ends, after some with higher numbers. */
static void order_collections(struct ga_heap *heap) {
    ga_array_sort(&heap->collections, compare_collections);
    struct ga_collection *collections = heap->collections.items;
    size_t kept = 0;
    for (size_t i = 0; i < heap->collections.count; i++) {
        if (kept == 0 || collections[i].number != collections[kept - 1].number)
            collections[kept++] = collections[i];
    }
    heap->collections.count = kept;
}

static bool parse(const struct ga_input_file *file, struct ga_spool_records *records,
                  struct ga_heap *heap, struct ga_error *error) {
    if (!ga_encoding_has_magic(file, GA_SPOOL_MAGIC))
        return ga_fail(error, "%s is not a genaware spool", file->path);
    struct ga_reader reader;
    if (!ga_encoding_begin(file, GA_SPOOL_MAGIC, GA_SPOOL_VERSION, &reader, error))
        return false;
    if (!ga_spool_records_parse(&reader, records, heap))
        return ga_fail_memory(error);
    if (reader.problem != ga_spool_too_large && !ga_encoding_check(file, &reader, "capture", error))
        return false;
    if (reader.problem != NULL || ga_spool_links_count(records) > GA_SPOOL_COUNT_MAX)
        return ga_fail(error, "%s cannot be imported: %s", file->path, ga_spool_too_large);
    return true;
}

static bool read_heap(const struct ga_input_file *file, struct ga_spool_records *records,
                      struct ga_heap *heap, struct ga_error *error) {
    if (!parse(file, records, heap, error))
        return false;
    order_collections(heap);
    return (ga_spool_types_make(records, heap) && ga_spool_links_make(records, heap)) ||
           ga_fail_memory(error);
}

bool ga_spool_read(const struct ga_input_file *file, struct ga_heap *heap, struct ga_error *error) {
    struct ga_spool_records records = {0};
    bool ok = read_heap(file, &records, heap, error);
    ga_spool_records_free(&records);
    return ok;
}

bool ga_spool_read_for_census(const struct ga_input_file *file, struct ga_heap *heap,
                              struct ga_error *error) {
    struct ga_spool_records records = {.for_census = true};
    bool ok = read_heap(file, &records, heap, error);
    ga_addresses_free(&heap->addresses);
    ga_spool_records_free(&records);
    return ok;
}
