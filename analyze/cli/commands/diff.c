#include "render/text/diff.h"
#include "cli/examples.h"
#include "cli/operand.h"
#include "cli/output.h"
#include "cli/save.h"
#include "render/html/html.h"

static int save_html(const struct ga_diff *diff, struct ga_source newer,
                     const struct ga_arguments *arguments, bool full) {
    struct ga_error error;
    struct ga_overview overview = {0};
    struct ga_text html = {0};
    bool ok = ga_overview_read(newer, &diff->comparison.types, full, &overview, &error);
    if (ok)
        ga_render_diff_html(&html, diff, &overview);
    ga_overview_free(&overview);
    return ok ? ga_save_result(arguments, "html", &html) : ga_output_failure(&error);
}

static int print(const struct ga_diff *diff, struct ga_source newer,
                 const struct ga_arguments *arguments, struct ga_detail detail) {
    if (ga_arguments_has(arguments, "html"))
        return save_html(diff, newer, arguments, detail.full);
    if (ga_arguments_has(arguments, "json")) {
        struct ga_json json = {0};
        ga_render_diff_json(&json, diff);
        return ga_output_write(stdout, &json.text);
    }
    struct ga_page page = ga_output_page(stdout);
    ga_render_diff(&page, diff, detail);
    return ga_output_write(stdout, &page.text);
}

static int run_diff(const struct ga_arguments *arguments) {
    struct ga_error error;
    if (!ga_arguments_at_most_one(arguments, (const char *[]){"json", "html", NULL}, &error))
        return ga_output_usage(arguments->command, "%s", error.text);
    struct ga_detail detail = {.all = ga_arguments_has(arguments, "all"),
                               .full = ga_arguments_has(arguments, "full")};
    struct ga_diff diff = {0};
    struct ga_operand files[GA_SIDE_COUNT];
    struct ga_source sources[GA_SIDE_COUNT];
    for (int side = 0; side < GA_SIDE_COUNT; side++) {
        ga_operand_convert(&files[side], arguments, side, false);
        sources[side] = files[side].source;
    }
    bool ok = ga_diff_read(sources, detail.full, &diff, &error);
    if (ok && ga_examples_are_wanted(arguments))
        ga_examples_add_to_diff(&diff);
    int status = ok ? print(&diff, sources[GA_NEW], arguments, detail) : ga_output_failure(&error);
    ga_diff_free(&diff);
    for (int side = 0; side < GA_SIDE_COUNT; side++)
        ga_operand_close(&files[side]);
    return status;
}

const struct ga_command ga_command_diff = {
    .name = "diff",
    .operands = "OLD NEW",
    .summary = "show what grew between two dumps, and where the growth starts",
    .description = "Compares the live objects of two dumps by type and by holder, and names the "
                   "field where growth starts. It matches by name, so the dumps may be of "
                   "different runs and builds.",
    .example = "diff genaware.4242.7.db genaware.4242.19.db",
    .options =
        (const struct ga_option[]){
            {.name = "all", .help = "show every type and holder that changed"},
            GA_OPTION_FULL,
            GA_OPTION_JSON,
            GA_OPTION_HTML,
            GA_OPTION_VALUES,
            GA_OPTION_RUNTIME,
            {0},
        },
    .least_operands = 2,
    .most_operands = 2,
    .run = run_diff,
};
