#include "input/gcdump/gcdump.h"
#include "fuzz/fuzz.h"
#include "support/foreign_files.h"

void ga_fuzz_make_seeds(void) {
    struct ga_random random = {1};
    for (unsigned i = 0; i < 14; i++) {
        struct ga_model model = ga_model_random(&random, 1 + 2 * i);
        struct ga_pages bytes = {0};
        ga_model_write_gcdump(&model, (struct ga_gcdump_form){4 + i % 7, i & 1, 1, "log"}, &bytes);
        ga_fuzz_add_seed(bytes.bytes, bytes.length);
        ga_pages_free(&bytes);
    }
}

void ga_fuzz_try(const uint8_t *bytes, size_t length) {
    ga_fuzz_try_reader(ga_gcdump_read, bytes, length);
}
