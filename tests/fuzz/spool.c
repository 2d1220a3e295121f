#include "input/spool/spool.h"
#include "fuzz/fuzz.h"
#include "support/random_spool.h"

void ga_fuzz_make_seeds(void) {
    struct ga_random random = {1};
    for (uint32_t objects = 1; objects < 60; objects += 4) {
        struct ga_pages bytes = {0};
        struct ga_text expected = {0};
        ga_random_spool(&random, objects, &bytes, &expected);
        ga_fuzz_add_seed(bytes.bytes, bytes.length);
        ga_text_free(&expected);
        ga_pages_free(&bytes);
    }
}

void ga_fuzz_try(const uint8_t *bytes, size_t length) {
    ga_fuzz_try_reader(ga_spool_read, bytes, length);
}
