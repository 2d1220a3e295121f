#include "fuzz/fuzz.h"
#include "query/series/census_file.h"
#include "render/html/leaks.h"
#include "render/json/leaks.h"
#include "render/text/leaks.h"
#include "store/census_file.h"
#include "support/census_builder.h"
#include "support/scratch.h"

void ga_fuzz_make_seeds(void) {
    static const struct ga_built_holder holders[] = {
        {"Shop.Orders._seen", 0, 2000000, 0, NULL},
        {"Shop.Prices._cache", 0, 9000000, 20000000, NULL},
        {0}};
    struct ga_scratch scratch = ga_scratch_create();
    struct ga_census_list list = {.pid = 1, .command = "testhost.dll"};
    struct ga_input_file file = {0};
    struct ga_error error;
    ga_build_censuses(&list, 8, holders);
    struct ga_source_line line = {"Shop.Orders._seen", GA_LINE_ADDS, "Shop.Orders.Add", "a.cs", 41};
    ga_fuzz_require(ga_line_table_add(&list.lines, line), "there is memory");
    ga_fuzz_require(ga_census_file_write(scratch.path, &list, &error) &&
                        ga_input_file_open(scratch.path, &file, &error),
                    "the seed is made");
    ga_fuzz_add_seed(file.bytes, file.length);
    ga_input_file_close(&file);
    ga_census_list_free(&list);
    ga_scratch_remove(&scratch);
}

static void render(struct ga_leaks *leaks) {
    struct ga_page page = {0};
    struct ga_json json = {0};
    ga_fuzz_require(ga_leaks_judge(leaks, NULL), "there is a verdict");
    ga_render_leaks(&page, leaks, (struct ga_detail){.all = true});
    ga_render_leaks_briefly(&page, leaks);
    ga_render_leaks_csv(&page.text, leaks);
    ga_render_leaks_html(&page.text, leaks, "input");
    ga_render_leaks_json(&json, leaks);
    ga_fuzz_require(!page.text.failed && !json.text.failed, "every output is made");
    ga_text_free(&json.text);
    ga_page_free(&page);
}

void ga_fuzz_try(const uint8_t *bytes, size_t length) {
    struct ga_input_file file = {.path = "input", .bytes = bytes, .length = length};
    struct ga_leaks leaks = {0};
    struct ga_error error = {{0}};
    ga_fuzz_require(
        ga_array_push(&leaks.processes.all, (struct ga_process){.collections = GA_UNKNOWN}),
        "there is memory");
    if (ga_census_file_parse(&file, &leaks.processes.all.items[0].list, &error))
        render(&leaks);
    else
        ga_fuzz_require(error.text[0] != '\0', "a refusal has a message");
    ga_leaks_free(&leaks);
}
