#include "input/assembly/pdb.h"
#include "fuzz/fuzz.h"
#include "support/pdb_builder.h"

void ga_fuzz_make_seeds(void) {
    for (int is_large = 0; is_large < 2; is_large++) {
        struct ga_text file = {0};
        ga_encode_example_pdb(&file, is_large);
        ga_fuzz_add_seed(file.bytes.items, file.bytes.count);
        ga_text_free(&file);
    }
}

void ga_fuzz_try(const uint8_t *bytes, size_t length) {
    struct ga_pdb pdb;
    if (!ga_pdb_parse(bytes, length, &pdb))
        return;
    for (uint32_t i = 0; i < 24; i++) {
        const char *name = ga_pdb_local(&pdb, i / 3, i % 3);
        ga_fuzz_require(name == NULL || (const uint8_t *)name + strlen(name) < bytes + length,
                        "a name is inside the file");
    }
}
