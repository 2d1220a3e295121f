#include "fuzz/fuzz.h"

#include "base/files.h"
#include "store/write.h"

#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#define WRITE_ONE_IN 16

/* libFuzzer's interface. */
int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

void ga_fuzz_require(bool condition, const char *text) {
    if (!condition) {
        fprintf(stderr, "%s\n", text);
        abort();
    }
}

void ga_fuzz_add_seed(const void *bytes, size_t length) {
    static unsigned count;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/seed-%u", getenv("GA_FUZZ_SEEDS"), count++);
    unlink(path);
    int fd = ga_files_create(path);
    ga_fuzz_require(fd >= 0 && ga_files_write(fd, bytes, length), "cannot write a seed");
    ga_files_close(&fd);
}

static void write_dump(const struct ga_heap *heap, const struct ga_analysis *analysis) {
    char path[PATH_MAX];
    const char *folder = getenv("TMPDIR");
    snprintf(path, sizeof path, "%s/genaware-fuzz.%d.db", folder ? folder : "/tmp", getpid());
    struct ga_error error;
    ga_fuzz_require(ga_dump_write(path, heap, analysis, &error), error.text);
    unlink(path);
}

void ga_fuzz_try_reader(bool (*reader)(const struct ga_input_file *, struct ga_heap *,
                                       struct ga_error *),
                        const uint8_t *bytes, size_t length) {
    struct ga_input_file file = {.path = "input", .bytes = bytes, .length = length};
    struct ga_heap heap = {0};
    struct ga_analysis analysis = {0};
    struct ga_error error = {0};
    if (reader(&file, &heap, &error)) {
        ga_fuzz_require(ga_heap_check(&heap, &error) && ga_analysis_run(&heap, &analysis, &error),
                        error.text);
        if (ga_names_hash((const char *)bytes, length) % WRITE_ONE_IN == 0)
            write_dump(&heap, &analysis);
    } else {
        ga_fuzz_require(error.text[0] != '\0', "the input was refused without a message");
    }
    ga_analysis_free(&analysis);
    ga_heap_free(&heap);
}

// NOLINTNEXTLINE(readability-non-const-parameter): libFuzzer chose the type
int LLVMFuzzerInitialize(int *count, char ***arguments) {
    (void)count;
    (void)arguments;
    if (getenv("GA_FUZZ_SEEDS") != NULL)
        ga_fuzz_make_seeds();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    /* No reader sees an empty file. */
    if (length > 0)
        ga_fuzz_try(bytes, length);
    return 0;
}
