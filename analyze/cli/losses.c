#include "cli/losses.h"

#include "cli/output.h"
#include "graph/heap.h"
#include "query/rows.h"

bool ga_losses_print(const struct ga_dump *dump, struct ga_error *error) {
    struct ga_names names = {0};
    struct ga_rows rows = ga_rows_open(
        dump, &names, "SELECT text FROM warnings WHERE text GLOB '" GA_LOSS "*' ORDER BY rowid");
    while (ga_rows_next(&rows))
        ga_output_message("%s", ga_rows_name(&rows));
    bool ok = ga_rows_close(&rows, error);
    ga_names_free(&names);
    return ok;
}

bool ga_losses_open(const char *path, struct ga_dump *dump, struct ga_error *error) {
    return ga_dump_open(path, dump, error) && ga_losses_print(dump, error);
}
