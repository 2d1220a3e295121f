#include "input/assembly/application.h"
#include "input/assembly/holder_lines.h"
#include "input/assembly/local_names.h"
#include "render/text/lines.h"
#include "spool/format.h"
#include "support/assembly_builder.h"
#include "support/scratch.h"
#include "support/test.h"

#include <stdio.h>
#include <unistd.h>

struct folder {
    struct ga_scratch scratch;
    char dll[320];
    char pdb[320];
    char program[320];
};

static struct folder make_folder(void) {
    struct folder folder = {.scratch = ga_scratch_create()};
    snprintf(folder.dll, sizeof folder.dll, "%s/shop.dll", folder.scratch.folder);
    snprintf(folder.pdb, sizeof folder.pdb, "%s/shop.pdb", folder.scratch.folder);
    snprintf(folder.program, sizeof folder.program, "%s/shop", folder.scratch.folder);
    return folder;
}

static void remove_folder(struct folder *folder) {
    unlink(folder->dll);
    unlink(folder->pdb);
    unlink(folder->program);
    ga_scratch_remove(&folder->scratch);
}

static void write_file(const char *path, const struct ga_text *text) {
    FILE *file = fopen(path, "w");
    require(file != NULL);
    assert_int_equal(fwrite(text->bytes.items, 1, text->bytes.count, file), text->bytes.count);
    assert_int_equal(fclose(file), 0);
}

static void write_assembly(const char *path, const struct ga_text *embedded_pdb_or_null) {
    struct ga_text assembly = {0};
    ga_encode_example_assembly(&assembly, embedded_pdb_or_null);
    write_file(path, &assembly);
    ga_text_free(&assembly);
}

static void write_pdb_of_other_build(const char *path) {
    struct ga_text pdb = {0};
    ga_encode_example_pdb(&pdb, false);
    char *guid = memmem(pdb.bytes.items, pdb.bytes.count, GA_EXAMPLE_PDB_GUID, GA_GUID_SIZE);
    require(guid != NULL);
    guid[GA_GUID_SIZE - 1]++;
    write_file(path, &pdb);
    ga_text_free(&pdb);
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
        struct folder folder = make_folder();
        assert_names(folder.dll, UNNAMED);

        write_assembly(folder.dll, NULL);
        write_pdb_of_other_build(folder.pdb);
        assert_names(folder.dll, UNNAMED);

        struct ga_text pdb = {0};
        ga_encode_example_pdb(&pdb, is_large);
        write_file(folder.pdb, &pdb);
        assert_names(folder.dll, NAMED);

        unlink(folder.pdb);
        write_assembly(folder.dll, &pdb);
        assert_names(folder.dll, NAMED);
        ga_text_free(&pdb);
        remove_folder(&folder);
    }
}

#define LINES "Added at Cart.cs:41; removed at Cart.cs:39."
#define METHODS "Added in Cart.Use; removed in Cart.Use."

/* `note` is part of the only one, or NULL for none. */
static void assert_lines(struct ga_assembly_search search, const char *expected, const char *note) {
    static const struct ga_line_query queries[] = {{.holder = "Shop.Cart<Shop.Row>._rows"},
                                                   {.holder = "Shop.Cart._other"}};
    struct ga_application application = {0};
    struct ga_line_table table = {0};
    struct ga_page page = {0};
    require(ga_array_push(&application.wanted, search));
    require(ga_application_open(&application, &table));
    require(ga_holder_lines_find(application.files.items, application.files.count, queries,
                                 GA_COUNT_OF(queries), &table));
    ga_render_lines_sentence(&page, ga_line_table_find(&table, queries[0].holder), false, false);
    assert_string_equal(ga_text_string(&page.text), expected);
    assert_false(ga_lines_were_searched(ga_line_table_find(&table, queries[1].holder)));
    require(table.notes.count == (note != NULL));
    if (note != NULL)
        assert_non_null(strstr(table.notes.items[0], note));
    ga_page_free(&page);
    ga_line_table_free(&table);
    ga_application_free(&application);
}

static void lines_come_only_from_the_build_that_ran(void **state) {
    (void)state;
    struct folder folder = make_folder();
    struct ga_assembly_search search = {folder.dll, (const uint8_t *)GA_EXAMPLE_BUILD, NULL, NULL};
    struct ga_text pdb = {0};
    ga_encode_example_pdb(&pdb, false);
    assert_lines(search, "", "not found");
    write_file(folder.dll, &pdb);
    assert_lines(search, "", "assemblies are damaged: shop.dll.");
    write_assembly(folder.dll, NULL);
    assert_lines(search, METHODS, NULL);
    write_assembly(folder.pdb, NULL);
    assert_lines(search, METHODS, "PDBs of these assemblies are damaged");
    write_pdb_of_other_build(folder.pdb);
    assert_lines(search, METHODS, "are of other builds");
    write_file(folder.pdb, &pdb);
    assert_lines(search, LINES, NULL);

    search.path = "/no/such/folder/shop.dll";
    search.symbols = folder.scratch.folder;
    assert_lines(search, LINES, NULL);
    search.build = (const uint8_t *)"a different MVID";
    assert_lines(search, "", "not the builds that ran");
    search.build = NULL;
    assert_lines(search, LINES, "may be wrong");
    ga_text_free(&pdb);
    remove_folder(&folder);
}

static void an_assembly_is_found_inside_its_program(void **state) {
    (void)state;
    for (int is_deflated = 0; is_deflated < 2; is_deflated++) {
        struct folder folder = make_folder();
        struct ga_text files[3] = {0};
        ga_encode_example_pdb(&files[0], true);
        ga_encode_example_assembly(&files[1], NULL);
        ga_encode_example_bundle(&files[2], &files[1], is_deflated);
        write_file(folder.pdb, &files[0]);
        write_file(folder.program, &files[2]);
        const uint8_t *build = (const uint8_t *)GA_EXAMPLE_BUILD;
        assert_lines((struct ga_assembly_search){"shop.dll", build, folder.program, NULL}, LINES,
                     NULL);
        assert_lines((struct ga_assembly_search){"other.dll", build, folder.program, NULL}, "",
                     "not found");
        for (size_t i = 0; i < GA_COUNT_OF(files); i++)
            ga_text_free(&files[i]);
        remove_folder(&folder);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(names_come_from_the_pdb_of_the_same_build),
                                       cmocka_unit_test(lines_come_only_from_the_build_that_ran),
                                       cmocka_unit_test(an_assembly_is_found_inside_its_program)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
