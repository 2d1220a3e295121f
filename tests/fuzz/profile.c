#include "input/spool/profile.h"
#include "fuzz/fuzz.h"
#include "render/text/profile.h"
#include "support/profile_builder.h"

void ga_fuzz_make_seeds(void) {
    static struct ga_profile_builder builder;
    ga_encode_example(&builder);
    ga_fuzz_add_seed(builder.bytes.bytes, builder.bytes.length);
    ga_pages_free(&builder.bytes);
}

static void render(const struct ga_profile *profile, enum ga_sample_kind kind) {
    struct ga_selection selection = {.profile = profile, .kind = kind};
    struct ga_page page = {0};
    struct ga_json json = {0};
    ga_fuzz_require(ga_selection_make(&selection), "the samples are selected");
    ga_render_profile(&page, &selection, false);
    ga_render_profile_folded(&page.text, &selection);
    ga_render_profile_html(&page.text, &selection);
    ga_render_profile_pprof(&page.text, &selection);
    ga_render_profile_json(&json, &selection);
    ga_fuzz_require(!page.text.failed && !json.text.failed, "every output is made");
    ga_text_free(&json.text);
    ga_page_free(&page);
    ga_selection_free(&selection);
}

void ga_fuzz_try(const uint8_t *bytes, size_t length) {
    struct ga_input_file file = {.path = "input", .bytes = bytes, .length = length};
    struct ga_profile profile = {0};
    struct ga_error error = {{0}};
    if (ga_profile_read(&file, &profile, &error))
        render(&profile, length % GA_SAMPLE_KIND_COUNT);
    else
        ga_fuzz_require(error.text[0] != '\0', "a refusal has a message");
    ga_profile_free(&profile);
}
