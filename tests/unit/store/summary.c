#include "store/summary.h"
#include "query/objects/chain_tree.h"
#include "query/reports/report_set.h"
#include "store/write.h"
#include "support/analyzed.h"
#include "support/database.h"
#include "support/scratch.h"

#include <stdio.h>
#include <sys/stat.h>

#define TYPES 2000

/* Each type has one object and a holder of its own, and the last is the largest. */
static void write_summary(struct ga_analyzed *t, const char *path, uint64_t most_bytes) {
    for (int i = 1; i <= TYPES; i++) {
        char name[200];
        snprintf(name, sizeof name, "Shop.Row%d_%0100d", i, 0);
        ga_build_static(&t->builder, name, "Only",
                        ga_build_young(&t->builder, name, 8 * (uint64_t)i));
    }
    ga_analyzed_run(t);
    struct ga_atomic_file file;
    struct ga_error error;
    assert_ok(ga_atomic_file_open(&file, path, &error) &&
                  ga_dump_fill_summary(&file, &t->builder.heap, &t->analysis, &error) &&
                  ga_summary_trim(&file, most_bytes, &error) &&
                  ga_atomic_file_publish(&file, &error),
              error);
    ga_atomic_file_close(&file);
}

static void assert_readable(const char *path) {
    struct ga_report_set set = {0};
    require(ga_report_set_add_dump(&set, GA_SOURCE_AT(path)));
    assert_int_equal(set.reports.count, 1);
    ga_report_set_free(&set);
    struct ga_dump dump;
    struct ga_names names = {0};
    ga_chain_tree tree = {0};
    struct ga_error error;
    assert_ok(ga_dump_open(GA_SOURCE_AT(path), &dump, &error) &&
                  ga_chain_tree_read(&dump, &names, &tree, &error),
              error);
    assert_false(ga_dump_require_objects(&dump, "this", &error));
    assert_contains(error.text, "is a summary");
    ga_array_free(&tree);
    ga_names_free(&names);
    ga_dump_close(&dump);
}

static void a_summary_that_fits_is_left_whole(void **state) {
    struct ga_scratch scratch = ga_scratch_create();
    write_summary(*state, scratch.path, UINT32_MAX);
    sqlite3 *dump = ga_database_open(scratch.path);
    assert_rows(dump, "SELECT count(*), (SELECT count(*) FROM warnings) FROM findings", "2000|0\n");
    sqlite3_close(dump);
    assert_readable(scratch.path);
    ga_scratch_remove(&scratch);
}

static void a_large_one_keeps_its_totals_and_what_weighs_most(void **state) {
    struct ga_scratch scratch = ga_scratch_create();
    write_summary(*state, scratch.path, 500000);
    struct stat status;
    require(stat(scratch.path, &status) == 0);
    assert_in_range(status.st_size, 200000, 500000);
    sqlite3 *dump = ga_database_open(scratch.path);
    assert_intact(dump);
    assert_rows(dump, "SELECT sum(objects), sum(bytes) FROM type_stats", "2000|16008000\n");
    assert_rows(dump, "SELECT max(bytes) FROM findings", "16000\n");
    assert_rows(dump, "SELECT max(bytes) FROM chain_groups JOIN types t ON t.id = type_id",
                "16000\n");
    assert_rows(dump, "SELECT substr(text, 1, 13) FROM warnings", "'To stay small'\n");
    sqlite3_close(dump);
    assert_readable(scratch.path);
    ga_scratch_remove(&scratch);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ga_analyzed_test(a_summary_that_fits_is_left_whole),
        ga_analyzed_test(a_large_one_keeps_its_totals_and_what_weighs_most),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
