#include "input/assembly/local_names.h"
#include "spool/format.h"
#include "support/pdb_builder.h"
#include "support/scratch.h"
#include "support/test.h"

#include <stdio.h>
#include <unistd.h>
#include <zlib.h>

static void write_file(const char *path, const struct ga_text *text) {
    FILE *file = fopen(path, "w");
    require(file != NULL);
    assert_int_equal(fwrite(text->bytes.items, 1, text->bytes.count, file), text->bytes.count);
    assert_int_equal(fclose(file), 0);
}

/* Slots 0, 1 and 2 of method 2, then slot 0 of methods 3 and 5. */
static void assert_names(const char *assembly, const char *expected) {
    static const char *const locals[] = {"100663298_0", "100663298_1", "100663298_2", "100663299_0",
                                         "100663301_0"};
    struct ga_local_names names = {0};
    struct ga_text text = {0};
    for (size_t i = 0; i < GA_COUNT_OF(locals); i++) {
        char name[32];
        snprintf(name, sizeof name, GA_SPOOL_LOCAL "%s", locals[i]);
        assert_true(ga_local_names_add(&names, assembly, name, &text));
        ga_text_add(&text, ";");
    }
    assert_false(ga_local_names_add(&names, assembly, "<>4__this", &text));
    assert_string_equal(ga_text_string(&text), expected);
    ga_text_free(&text);
    ga_local_names_free(&names);
}

#define NAMED "rows;(temporary);row;(temporary);(captured variables);"
#define UNNAMED "(local 0);(local 1);(local 2);(local 0);(local 0);"

static void names_come_from_the_pdb_of_the_same_build(void **state) {
    (void)state;
    for (int is_large = 0; is_large < 2; is_large++) {
        struct ga_scratch scratch = ga_scratch_create();
        char dll[320];
        char path[320];
        snprintf(dll, sizeof dll, "%s/shop.dll", scratch.folder);
        snprintf(path, sizeof path, "%s/shop.pdb", scratch.folder);
        assert_names(dll, UNNAMED);

        struct ga_text pdb = {0};
        struct ga_text assembly = {0};
        ga_encode_example_pdb(&pdb, is_large);
        write_file(path, &pdb);
        ga_text_add(&assembly, "MZ, and by chance MPDB, ");
        write_file(dll, &assembly);
        assert_names(dll, UNNAMED);

        ga_text_add(&assembly, GA_EXAMPLE_PDB_GUID);
        write_file(dll, &assembly);
        assert_names(dll, NAMED);

        unlink(path);
        uint8_t packed[512];
        uLongf length = sizeof packed;
        uint32_t size = (uint32_t)pdb.bytes.count;
        assert_int_equal(compress(packed, &length, (const Bytef *)pdb.bytes.items, size), Z_OK);
        ga_text_add(&assembly, "MPDB");
        ga_text_add_bytes(&assembly, (const char *)&size, sizeof size);
        ga_text_add_bytes(&assembly, (const char *)packed + 2,
                          length - 2); /* without zlib's header */
        write_file(dll, &assembly);
        assert_names(dll, NAMED);

        unlink(dll);
        ga_scratch_remove(&scratch);
        ga_text_free(&assembly);
        ga_text_free(&pdb);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(names_come_from_the_pdb_of_the_same_build)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
