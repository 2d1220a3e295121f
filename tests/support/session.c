#include "support/session.h"

#include "cli/command.h"
#include "store/write.h"

#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

int ga_session_setup(void **state) {
    struct ga_session *session = calloc(1, sizeof *session);
    require(session != NULL);
    *state = session;
    session->scratch = ga_scratch_create();
    session->home = open(".", O_RDONLY | O_DIRECTORY);
    return chdir(session->scratch.folder);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status;
    (void)kind;
    (void)walk;
    return remove(path);
}

int ga_session_teardown(void **state) {
    struct ga_session *session = *state;
    int failed = fchdir(session->home) |
                 nftw(session->scratch.folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    close(session->home);
    ga_analyzed_free(&session->heap);
    ga_text_free(&session->out);
    ga_text_free(&session->err);
    free(session);
    return failed;
}

void ga_session_save(struct ga_session *session, const char *path) {
    struct ga_heap *heap = &session->heap.builder.heap;
    struct ga_capture_info capture = heap->capture;
    if (capture.collection == 0) {
        capture.collection = 66;
        capture.gen = 1;
    }
    capture.pid = 4242;
    capture.runtime = ".NET 10.0.0";
    capture.pause_us = 2500;
    capture.promoted_bytes = 0;
    for (uint32_t i = 0; i < heap->object_count; i++)
        capture.promoted_bytes += heap->age[i].survivor ? ga_heap_size(heap, i) : 0;
    heap->capture = capture;

    ga_analyzed_run(&session->heap);
    struct ga_error error;
    assert_ok(ga_dump_write(path, heap, &session->heap.analysis, &error), error);
    ga_analyzed_free(&session->heap);
}

void ga_session_alter(const char *path, const char *sql) {
    sqlite3 *database;
    require(sqlite3_open(path, &database) == SQLITE_OK);
    ga_database_execute(database, sql);
    sqlite3_close(database);
}

/* Returns a descriptor for where the stream went before. */
static int divert(FILE *stream) {
    fflush(stream);
    int original = dup(fileno(stream));
    int file = memfd_create("output", 0);
    require(original >= 0 && file >= 0 && dup2(file, fileno(stream)) >= 0);
    close(file);
    return original;
}

static void restore(FILE *stream, int original, struct ga_text *printed) {
    fflush(stream);
    ga_text_truncate(printed, 0);
    char chunk[4096];
    for (ssize_t length;
         (length = pread(fileno(stream), chunk, sizeof chunk, (off_t)printed->bytes.count)) > 0;)
        ga_text_add_bytes(printed, chunk, (size_t)length);
    dup2(original, fileno(stream));
    close(original);
}

int ga_session_run_words(struct ga_session *session, const char *const *words) {
    struct ga_error error;
    const struct ga_command *command = ga_command_find(words[0], &error);
    assert_ok(command != NULL, error);
    struct ga_arguments arguments = {0};
    assert_ok(ga_arguments_parse(command, (char *const *)words + 1, &arguments, &error), error);

    int out = divert(stdout);
    int err = divert(stderr);
    int status = command->run(&arguments);
    restore(stderr, err, &session->err);
    restore(stdout, out, &session->out);
    ga_arguments_free(&arguments);
    return status;
}

const char *ga_session_output_of(struct ga_session *session, const char *const *words) {
    int status = ga_session_run_words(session, words);
    assert_string_equal(ga_text_string(&session->err), "");
    assert_int_equal(status, GA_EXIT_DONE);
    return ga_text_string(&session->out);
}
