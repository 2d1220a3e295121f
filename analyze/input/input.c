#include "input/input.h"

#include "input/spool.h"
#include "spool/history.h"

static bool read_file(const struct ga_input_file *file, struct ga_heap *heap,
                      struct ga_error *error) {
    if (ga_input_file_starts_with(file, "SQLite format 3"))
        return ga_fail(
            error, "%s is a SQLite file; a dump needs no import, and `genaware report` reads it",
            file->path);
    if (ga_input_file_starts_with(file, GA_HISTORY_MAGIC))
        return ga_fail(error, "%s is a history of collections, and has no heap in it", file->path);
    return ga_spool_read(file, heap, error);
}

bool ga_input_read(const char *path, struct ga_heap *heap, struct ga_error *error) {
    struct ga_input_file file;
    bool ok = ga_input_file_open(path, &file, error) && read_file(&file, heap, error);
    ga_input_file_close(&file);
    return ok;
}
