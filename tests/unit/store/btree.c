#include "store/sqlite/btree.h"
#include "store/sqlite/inserter.h"
#include "support/database.h"
#include "support/scratch.h"

#include <endian.h>
#include <inttypes.h>
#include <sys/stat.h>

#define WIDE_COLUMNS "a, b, c, d, e, f, g, h, i, j, k, l, m, n"

struct file {
    struct ga_scratch scratch;
    struct ga_atomic_file file;
    uint32_t root;
    struct ga_text expected;
};

static void create(struct file *file, enum ga_btree_kind kind) {
    *file = (struct file){.scratch = ga_scratch_create()};
    struct ga_error error;
    assert_ok(ga_atomic_file_open(&file->file, file->scratch.path, &error), error);
    struct ga_inserter inserter;
    ga_inserter_open(&inserter, &file->file);
    ga_inserter_execute(&inserter, kind == GA_BTREE_TABLE ? "CREATE TABLE t(" WIDE_COLUMNS ")"
                                                          : "CREATE TABLE t(" WIDE_COLUMNS
                                                            ", PRIMARY KEY(a)) WITHOUT ROWID");
    file->root = ga_inserter_root_page(&inserter, "t");
    assert_ok(ga_inserter_close(&inserter, &error), error);
}

/* At or next to a power of two, where the width of an integer changes. */
static uint64_t edge_value(struct ga_random *random) {
    return ((uint64_t)1 << ga_random_below(random, 64)) + ga_random_below(random, 4) - 2;
}

/* With no `random`, the rows are as wide as rows can be, so that few of them make a tall tree. */
static uint32_t fill(struct file *file, enum ga_btree_kind kind, uint32_t rows,
                     struct ga_random *random) {
    struct ga_pager pages;
    struct ga_btree tree;
    ga_pager_open(&pages, &file->file, NULL);
    ga_btree_begin(&tree, &pages, kind, file->root);
    for (uint64_t row = 1; row <= rows; row++) {
        uint64_t values[GA_BTREE_MOST_COLUMNS];
        for (size_t i = 0; i < GA_COUNT_OF(values); i++) {
            values[i] = random && i > 0 ? edge_value(random) : ((uint64_t)1 << 60) + row;
            if (values[i] == GA_UNKNOWN)
                ga_text_add(&file->expected, "NULL");
            else
                ga_text_format(&file->expected, "%" PRId64, (int64_t)values[i]);
            ga_text_add(&file->expected, i + 1 < GA_COUNT_OF(values) ? "|" : "\n");
        }
        if (kind == GA_BTREE_TABLE)
            ga_btree_add_row(&tree, row * row * row, values, GA_COUNT_OF(values));
        else
            ga_btree_add_entry(&tree, values, GA_COUNT_OF(values));
    }
    ga_btree_finish(&tree);
    struct ga_error error;
    assert_ok(ga_pager_close(&pages, &error), error);
    return tree.height;
}

static void check_and_remove(struct file *file) {
    struct ga_error error;
    assert_ok(ga_atomic_file_publish(&file->file, &error), error);
    ga_atomic_file_close(&file->file);
    sqlite3 *database = ga_database_open(file->scratch.path);
    assert_intact(database);
    assert_rows(database, "SELECT * FROM t", ga_text_string(&file->expected));
    sqlite3_close(database);
    ga_text_free(&file->expected);
    ga_scratch_remove(&file->scratch);
}

static uint32_t round_trip(enum ga_btree_kind kind, uint32_t rows, struct ga_random *random) {
    struct file file;
    create(&file, kind);
    uint32_t height = fill(&file, kind, rows, random);
    check_and_remove(&file);
    return height;
}

static void values_of_every_width_read_back(void **state) {
    (void)state;
    struct ga_random random = ga_random_seed(4096);
    assert_int_equal(round_trip(GA_BTREE_TABLE, 30000, &random), 3);
    assert_int_equal(round_trip(GA_BTREE_INDEX, 30000, &random), 3);
}

/* Each range has the row that first overflows a level, and the rows on either side of it. */
static void rows_may_end_anywhere_around_a_full_page(void **state) {
    (void)state;
    static const struct {
        enum ga_btree_kind kind;
        uint32_t first;
        uint32_t last;
        uint32_t height;
    } ranges[] = {{GA_BTREE_TABLE, 0, 34, 2},
                  {GA_BTREE_INDEX, 0, 34, 2},
                  {GA_BTREE_INDEX, 958, 966, 3},
                  {GA_BTREE_INDEX, 28860, 28863, 4}};
    for (size_t i = 0; i < GA_COUNT_OF(ranges); i++) {
        assert_int_equal(round_trip(ranges[i].kind, ranges[i].first, NULL), ranges[i].height - 1);
        for (uint32_t rows = ranges[i].first + 1; rows < ranges[i].last; rows++)
            round_trip(ranges[i].kind, rows, NULL);
        assert_int_equal(round_trip(ranges[i].kind, ranges[i].last, NULL), ranges[i].height);
    }
}

static void put_words(const struct file *file, const uint32_t *words, size_t count,
                      uint64_t offset) {
    struct ga_error error;
    assert_ok(ga_atomic_file_write(&file->file, words, count * sizeof *words, offset, &error),
              error);
}

/* Makes the database `total` pages long with a list of free pages. Nothing reads the leaves of that
 * list, so they stay holes in the file. */
static void pad_with_free_pages(const struct file *file, uint32_t total) {
    enum {
        LEAVES_IN_A_TRUNK = 1000,
        PAGE_COUNT_OFFSET = 28
    };
    uint32_t first = file->root + 1;
    for (uint32_t trunk = first; trunk <= total; trunk += 1 + LEAVES_IN_A_TRUNK) {
        uint32_t leaves = total - trunk < LEAVES_IN_A_TRUNK ? total - trunk : LEAVES_IN_A_TRUNK;
        uint32_t next = trunk + leaves < total ? trunk + leaves + 1 : 0;
        uint32_t words[2 + LEAVES_IN_A_TRUNK] = {htobe32(next), htobe32(leaves)};
        for (uint32_t i = 0; i < leaves; i++)
            words[2 + i] = htobe32(trunk + 1 + i);
        put_words(file, words, GA_COUNT_OF(words), (uint64_t)(trunk - 1) * GA_DUMP_PAGE_SIZE);
    }
    uint32_t header[] = {htobe32(total), htobe32(first), htobe32(total - file->root)};
    put_words(file, header, GA_COUNT_OF(header), PAGE_COUNT_OFFSET);
}

static void the_lock_page_is_skipped(void **state) {
    (void)state;
    static const uint32_t pages_before_it[] = {0, 1, 63, 64, 65};
    for (size_t i = 0; i < GA_COUNT_OF(pages_before_it); i++) {
        struct file file;
        create(&file, GA_BTREE_INDEX);
        pad_with_free_pages(&file, GA_LOCK_PAGE - 1 - pages_before_it[i]);
        fill(&file, GA_BTREE_INDEX, 2500, NULL);
        struct stat status;
        require(fstat(file.file.fd, &status) == 0 &&
                status.st_size > (1 << 30) + GA_DUMP_PAGE_SIZE);
        check_and_remove(&file);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_of_every_width_read_back),
        cmocka_unit_test(rows_may_end_anywhere_around_a_full_page),
        cmocka_unit_test(the_lock_page_is_skipped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
