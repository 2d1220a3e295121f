/* An assembly, or a single-file program, with every one of its first fields as a holder. */
#include "fuzz/fuzz.h"
#include "input/assembly/allocation_line.h"
#include "input/assembly/holder_lines.h"
#include "input/assembly/members.h"
#include "render/text/lines.h"
#include "support/assembly_builder.h"

#define MOST_FIELDS 64

void ga_fuzz_make_seeds(void) {
    struct ga_text files[5] = {0};
    ga_encode_example_pdb(&files[0], false);
    ga_encode_example_assembly(&files[1], NULL);
    ga_encode_example_assembly(&files[2], &files[0]);
    ga_encode_example_bundle(&files[3], &files[1], false);
    ga_encode_example_bundle(&files[4], &files[2], true);
    for (size_t i = 0; i < GA_COUNT_OF(files); i++) {
        ga_fuzz_add_seed(files[i].bytes.items, files[i].bytes.count);
        ga_text_free(&files[i]);
    }
}

static void find_lines(const struct ga_assembly_file *file) {
    struct ga_members members = {.metadata = &file->image.metadata};
    struct ga_text names[MOST_FIELDS] = {0};
    struct ga_line_query queries[MOST_FIELDS] = {0};
    for (uint32_t i = 0; i < MOST_FIELDS; i++) {
        ga_members_name_field(&members, GA_TOKEN(GA_TABLE_FIELD, i + 1), &names[i]);
        queries[i].holder = ga_text_string(&names[i]);
    }
    struct ga_line_table table = {0};
    struct ga_page page = {0};
    ga_fuzz_require(ga_holder_lines_find(file, 1, queries, MOST_FIELDS, &table), "there is memory");
    for (size_t i = 0; i < MOST_FIELDS; i++) {
        struct ga_lines lines = ga_line_table_find(&table, queries[i].holder);
        ga_fuzz_require(lines.count > 0, "each holder has a row");
        ga_render_lines(&page, lines, true, true);
        ga_text_free(&names[i]);
        struct ga_il_place place = {0, GA_TOKEN(GA_TABLE_METHOD, i / 4), i % 4 * 6, true};
        struct ga_allocation_line made;
        memcpy(&place.build, file->image.build, sizeof place.build);
        ga_fuzz_require(ga_allocation_line_find(file, 1, place, "Shop.Row[]", &table.names, &made),
                        "there is memory");
    }
    ga_page_free(&page);
    ga_line_table_free(&table);
    ga_members_free(&members);
}

void ga_fuzz_try(const uint8_t *bytes, size_t length) {
    struct ga_assembly_file file;
    ga_assembly_file_parse(ga_reader_over(bytes, length), "shop.dll", &file);
    if (file.match == GA_FILE_FOUND)
        find_lines(&file);
    ga_assembly_file_close(&file);
}
