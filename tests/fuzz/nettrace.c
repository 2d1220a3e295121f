#include "input/nettrace/nettrace.h"
#include "fuzz/fuzz.h"
#include "support/foreign_files.h"

void ga_fuzz_make_seeds(void) {
    struct ga_random random = {1};
    for (unsigned i = 0; i < 24; i++) {
        struct ga_model model = ga_model_random(&random, 1 + i);
        struct ga_trace_form form = {.version = 4 + i % 3,
                                     .pointer_size = i & 1 ? 4 : 8,
                                     .is_compressed = i & 2,
                                     .is_snapshot = i & 4,
                                     .lost_nodes = i & 16 ? 2 : 0};
        struct ga_pages bytes = {0};
        ga_model_write_trace(&model, form, &bytes);
        ga_fuzz_add_seed(bytes.bytes, bytes.length);
        ga_pages_free(&bytes);
    }
}

static bool read_trace(const struct ga_input_file *file, struct ga_heap *heap,
                       struct ga_error *error) {
    /* The length picks among the choices, so that the fuzzer reaches each. */
    struct ga_input_choice choice = {.only_collections = file->length % 16 == 0,
                                     .has_gen = file->length % 2,
                                     .gen = file->length % 3};
    return ga_nettrace_read(file, choice, heap, error);
}

void ga_fuzz_try(const uint8_t *bytes, size_t length) {
    ga_fuzz_try_reader(read_trace, bytes, length);
}
