#include "input/assembly/pdb.h"
#include "fuzz/fuzz.h"
#include "support/assembly_builder.h"

void ga_fuzz_make_seeds(void) {
    for (int is_large = 0; is_large < 2; is_large++) {
        struct ga_text file = {0};
        ga_encode_example_pdb(&file, is_large);
        ga_fuzz_add_seed(file.bytes.items, file.bytes.count);
        ga_text_free(&file);
    }
}

void ga_fuzz_try(const uint8_t *bytes, size_t length) {
    struct ga_metadata pdb;
    if (!ga_pdb_parse(ga_reader_over(bytes, length), &pdb))
        return;
    for (uint32_t i = 0; i < 24; i++) {
        ga_token method = GA_TOKEN(GA_TABLE_METHOD, i / 3);
        const char *name = ga_pdb_local(&pdb, method, i % 3);
        ga_fuzz_require(name == NULL || strlen(name) < length, "a name is from the file");
        struct ga_text file = {0};
        uint32_t line = ga_pdb_line(&pdb, method, i % 3 * 12, &file);
        ga_fuzz_require(line != 0 || file.bytes.count == 0, "only a line has a file");
        ga_text_free(&file);
    }
}
