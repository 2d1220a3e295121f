#include "query/convert.h"

#include "input/input.h"
#include "store/sqlite/atomic_file_vfs.h"
#include "store/write.h"

#include <string.h>

struct conversion {
    char *path; /* NULL in an unused one */
    bool only_collections;
    struct ga_atomic_file file;
    struct ga_atomic_file_vfs vfs;
};

static struct conversion conversions[GA_CONVERT_KEPT];
static size_t conversion_count;

static void forget(struct conversion *conversion) {
    if (conversion->path == NULL)
        return;
    ga_atomic_file_vfs_unregister(&conversion->vfs);
    ga_atomic_file_close(&conversion->file);
    free(conversion->path);
    *conversion = (struct conversion){0};
}

static bool fill(struct conversion *conversion, struct ga_error *error) {
    struct ga_input_choice choice = {.only_collections = conversion->only_collections};
    struct ga_heap heap = {0};
    struct ga_analysis analysis = {0};
    bool ok =
        ga_input_read(conversion->path, choice, &heap, error) &&
        (conversion->file.fd = ga_input_temporary_file(error)) >= 0 &&
        ga_analysis_run(&heap, &analysis, error) &&
        ga_dump_fill(&conversion->file, &heap, &analysis, error) &&
        (ga_atomic_file_vfs_register(&conversion->vfs, &conversion->file) || ga_fail_memory(error));
    ga_analysis_free(&analysis);
    ga_heap_free(&heap);
    return ok;
}

const char *ga_convert(const char *path, bool only_collections, struct ga_error *error) {
    for (size_t i = 0; i < GA_CONVERT_KEPT; i++) {
        const struct conversion *known = &conversions[i];
        if (known->path != NULL && strcmp(known->path, path) == 0 &&
            (only_collections || !known->only_collections))
            return known->vfs.name;
    }
    struct conversion *conversion = &conversions[conversion_count++ % GA_CONVERT_KEPT];
    forget(conversion);
    conversion->path = strdup(path);
    conversion->only_collections = only_collections;
    conversion->file = (struct ga_atomic_file){.path = "a temporary dump in TMPDIR", .fd = -1};
    if ((conversion->path != NULL || ga_fail_memory(error)) && fill(conversion, error))
        return conversion->vfs.name;
    forget(conversion);
    return NULL;
}
