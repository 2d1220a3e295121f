/* A dump that several threads write. `scripts/check threads` runs this under ThreadSanitizer. */
#include "store/write.h"
#include "support/analyzed.h"
#include "support/random_heap.h"
#include "support/scratch.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>

/* Enough for several batches of pages. */
#define OBJECTS 25000

/* A fresh heap each time, since an analysis adds to its warnings. */
static bool convert(struct ga_analyzed *t, struct ga_random random, unsigned jobs,
                    const struct ga_atomic_file *file, struct ga_error *error) {
    struct ga_heap *heap = ga_random_heap(&t->builder, &random, OBJECTS);
    struct ga_dump_writer writer;
    assert_ok(ga_dump_begin(&writer, file, heap, jobs, error), *error);
    ga_analyzed_run(t);
    bool ok = ga_dump_finish(&writer, &t->analysis, error);
    ga_analyzed_free(t);
    return ok;
}

static size_t size_of(const struct ga_atomic_file *file) {
    struct stat status;
    require(fstat(file->fd, &status) == 0);
    return (size_t)status.st_size;
}

static void assert_same_bytes(const struct ga_atomic_file *a, const struct ga_atomic_file *b) {
    assert_int_equal(size_of(a), size_of(b));
    for (size_t offset = 0; offset < size_of(a); offset += GA_DUMP_PAGE_SIZE) {
        uint8_t pages[2][GA_DUMP_PAGE_SIZE];
        struct ga_error error;
        require(ga_atomic_file_read(a, pages[0], GA_DUMP_PAGE_SIZE, offset, &error) &&
                ga_atomic_file_read(b, pages[1], GA_DUMP_PAGE_SIZE, offset, &error));
        require(memcmp(pages[0], pages[1], GA_DUMP_PAGE_SIZE) == 0);
    }
}

static void the_bytes_do_not_depend_on_the_jobs(void **state) {
    struct ga_random random = ga_random_seed(19);
    struct ga_scratch scratch = ga_scratch_create();
    struct ga_atomic_file files[3];
    struct ga_error error;
    for (unsigned i = 0; i < GA_COUNT_OF(files); i++) {
        assert_ok(ga_atomic_file_open(&files[i], scratch.path, &error), error);
        assert_ok(convert(*state, random, i + 1, &files[i], &error), error);
        assert_same_bytes(&files[0], &files[i]);
    }
    for (unsigned i = 0; i < GA_COUNT_OF(files); i++)
        ga_atomic_file_close(&files[i]);
    ga_scratch_remove(&scratch);
}

static void a_write_that_fails_on_another_thread_fails_the_dump(void **state) {
    struct ga_scratch scratch = ga_scratch_create();
    struct ga_atomic_file file;
    struct ga_error error;
    struct rlimit before;
    assert_ok(ga_atomic_file_open(&file, scratch.path, &error), error);
    require(signal(SIGXFSZ, SIG_IGN) != SIG_ERR && getrlimit(RLIMIT_FSIZE, &before) == 0 &&
            setrlimit(RLIMIT_FSIZE, &(struct rlimit){500000, before.rlim_max}) == 0);
    bool ok = convert(*state, ga_random_seed(20), 3, &file, &error);
    require(setrlimit(RLIMIT_FSIZE, &before) == 0);
    assert_false(ok);
    assert_contains(error.text, "the file is too large");
    ga_atomic_file_close(&file);
    ga_scratch_remove(&scratch);
}

static void a_failed_analysis_keeps_its_error(void **state) {
    struct ga_analyzed *t = *state;
    struct ga_random random = ga_random_seed(21);
    struct ga_scratch scratch = ga_scratch_create();
    struct ga_atomic_file file;
    struct ga_dump_writer writer;
    struct ga_error error;
    assert_ok(ga_atomic_file_open(&file, scratch.path, &error), error);
    assert_ok(
        ga_dump_begin(&writer, &file, ga_random_heap(&t->builder, &random, OBJECTS), 2, &error),
        error);
    ga_error_set(&error, "no analysis");
    assert_false(ga_dump_finish(&writer, NULL, &error));
    assert_string_equal(error.text, "no analysis");
    ga_atomic_file_close(&file);
    ga_scratch_remove(&scratch);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ga_analyzed_test(the_bytes_do_not_depend_on_the_jobs),
        ga_analyzed_test(a_write_that_fails_on_another_thread_fails_the_dump),
        ga_analyzed_test(a_failed_analysis_keeps_its_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
