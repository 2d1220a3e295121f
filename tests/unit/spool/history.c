#include "spool/history.h"
#include "base/files.h"
#include "support/test.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

struct file {
    int fd;
    char path[32];
};

static struct file create_history(uint64_t count) {
    struct file file = {.fd = memfd_create("history", 0)};
    snprintf(file.path, sizeof file.path, "/proc/self/fd/%d", file.fd);
    require(
        ga_history_write_summary(file.fd, &(struct ga_summary){.pid = 42, .collections = count}));
    for (uint64_t position = 0; position < count; position += 3) {
        struct ga_collection batch[3];
        for (size_t i = 0; i < 3; i++)
            batch[i] = (struct ga_collection){.number = position + i + 1, .time_us = position + i};
        require(ga_history_write_collections(file.fd, position, batch, 3));
    }
    return file;
}

static void a_long_history_keeps_its_latest_collections_in_order(void **state) {
    (void)state;
    uint64_t count = 3 * 20000;
    struct file file = create_history(count);
    struct ga_history history = {0};
    struct ga_error error;
    assert_ok(ga_history_read(file.path, &history, &error), error);
    assert_int_equal(history.summary.collections, count);
    require(history.collections.count == GA_HISTORY_CAPACITY);
    for (size_t i = 0; i < GA_HISTORY_CAPACITY; i++)
        assert_int_equal(history.collections.items[i].number, count - GA_HISTORY_CAPACITY + 1 + i);
    ga_history_free(&history);
    close(file.fd);
}

static void the_latest_records_are_found_wherever_the_ring_ends(void **state) {
    (void)state;
    static const uint64_t counts[] = {9, 300, 16383, 16386, 30000, 32766, 3 * GA_HISTORY_CAPACITY};
    for (size_t i = 0; i < GA_COUNT_OF(counts); i++) {
        struct file file = create_history(counts[i]);
        struct ga_history history = {0};
        struct ga_error error;
        assert_ok(ga_history_read_latest(file.path, 100, &history, &error), error);
        size_t count = counts[i] < 100 ? counts[i] : 100;
        require(history.collections.count == count);
        for (size_t row = 0; row < count; row++)
            assert_int_equal(history.collections.items[row].number, counts[i] - count + 1 + row);
        ga_history_free(&history);
        close(file.fd);
    }
}

static void a_cut_record_is_dropped_and_a_cut_header_is_refused(void **state) {
    (void)state;
    struct file file = create_history(6);
    struct ga_history history = {0};
    struct ga_error error;
    require(ftruncate(file.fd, lseek(file.fd, 0, SEEK_END) - 1) == 0);
    assert_ok(ga_history_read(file.path, &history, &error), error);
    assert_int_equal(history.collections.count, 5);
    ga_history_free(&history);

    require(ftruncate(file.fd, 20) == 0);
    assert_false(ga_history_read(file.path, &history, &error));
    assert_contains(error.text, "truncated");
    require(ga_files_write_at(file.fd, "\x63", 1, strlen(GA_HISTORY_MAGIC)));
    assert_false(ga_history_read(file.path, &history, &error));
    assert_contains(error.text, "format 99, from a newer genaware");
    require(ga_files_write_at(file.fd, "x", 1, 0));
    assert_false(ga_history_read(file.path, &history, &error));
    assert_contains(error.text, "not a genaware history");
    require(ftruncate(file.fd, 0) == 0);
    assert_false(ga_history_read(file.path, &history, &error));
    assert_contains(error.text, "is empty: its disk was full");
    close(file.fd);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_long_history_keeps_its_latest_collections_in_order),
        cmocka_unit_test(the_latest_records_are_found_wherever_the_ring_ends),
        cmocka_unit_test(a_cut_record_is_dropped_and_a_cut_header_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
