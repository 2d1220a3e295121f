#include "input/spool.h"

#include "input/spool_links.h"
#include "input/spool_objects.h"
#include "input/spool_types.h"

#include <inttypes.h>
#include <string.h>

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
    struct ga_reader reader = ga_reader_over(file->bytes, file->length);
    size_t magic_length = strlen(GA_SPOOL_MAGIC);
    if (memcmp(file->bytes, GA_SPOOL_MAGIC,
               file->length < magic_length ? file->length : magic_length) != 0)
        return ga_fail(error, "%s is not a genaware spool", file->path);
    ga_reader_bytes(&reader, magic_length);
    uint64_t version = ga_reader_varint(&reader);
    if (version > GA_SPOOL_VERSION)
        return ga_fail(error,
                       "%s has format %" PRIu64 ", from a newer genaware; upgrade to read it",
                       file->path, version);
    if (version == 0)
        ga_reader_fail(&reader, "it has no format number");
    if (!ga_spool_records_parse(&reader, records, heap))
        return ga_fail_memory(error);
    if (reader.problem == ga_reader_truncated)
        return ga_fail(error, "%s is truncated: it ends at byte %zu, in the middle of the capture",
                       file->path, file->length);
    if (reader.problem != NULL && reader.problem != ga_spool_too_large)
        return ga_fail(error, "%s is damaged at byte %zu: %s", file->path, reader.problem_offset,
                       reader.problem);
    if (reader.problem != NULL || ga_spool_links_count(records) > GA_SPOOL_COUNT_MAX)
        return ga_fail(error, "%s cannot be imported: %s", file->path, ga_spool_too_large);
    return true;
}

bool ga_spool_read(const struct ga_input_file *file, struct ga_heap *heap, struct ga_error *error) {
    struct ga_spool_records records = {0};
    bool ok = parse(file, &records, heap, error);
    if (ok) {
        order_collections(heap);
        ok = (ga_spool_types_make(&records, heap) && ga_spool_objects_make(&records, heap) &&
              ga_spool_links_make(&records, heap)) ||
             ga_fail_memory(error);
    }
    ga_spool_records_free(&records);
    return ok;
}
