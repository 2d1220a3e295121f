#include "render/html/leaks.h"
#include "cli/examples.h"
#include "cli/operand.h"
#include "cli/output.h"
#include "cli/save.h"
#include "cli/verdict.h"
#include "render/json/leaks.h"
#include "render/text/leaks.h"

static int print(struct ga_leaks *leaks, const struct ga_arguments *arguments,
                 struct ga_detail detail) {
    if (ga_examples_are_wanted(arguments))
        ga_examples_add_to_leaks(leaks);
    struct ga_page page = ga_output_page(stdout);
    if (ga_arguments_has(arguments, "html")) {
        ga_render_leaks_html(&page.text, leaks, arguments->operands.items[0]);
        return ga_save_result(arguments, "html", &page.text);
    }
    if (ga_arguments_has(arguments, "json")) {
        struct ga_json json = {0};
        ga_render_leaks_json(&json, leaks);
        return ga_output_write(stdout, &json.text);
    }
    if (ga_arguments_has(arguments, "csv"))
        ga_render_leaks_csv(&page.text, leaks);
    else
        ga_render_leaks(&page, leaks, detail);
    return ga_output_write(stdout, &page.text);
}

static int run_leaks(const struct ga_arguments *arguments) {
    struct ga_error error;
    if (!ga_arguments_at_most_one(arguments, (const char *[]){"csv", "json", "html", NULL}, &error))
        return ga_output_usage(arguments->command, "%s", error.text);
    struct ga_detail detail = {.all = ga_arguments_has(arguments, "all"),
                               .full = ga_arguments_has(arguments, "full")};
    struct ga_leaks leaks = {.processes.defers_reading = true};
    bool ok = true;
    for (size_t i = 0; ok && i < arguments->operands.count; i++) {
        struct ga_operand file;
        ga_operand_convert(&file, arguments, i, false);
        ok = ga_processes_add(&leaks.processes, file.source);
        ga_operand_close(&file);
    }
    int status = GA_EXIT_FAILED;
    if (!ok || !ga_verdict_reach(&leaks, NULL, detail.full))
        status = ga_output_no_memory();
    else if (leaks.processes.all.count > 0 || leaks.processes.unreadable.count == 0)
        status = print(&leaks, arguments, detail);
    if (ga_verdict_tell_unreadable(&leaks) || leaks.processes.all.count == 0)
        status = GA_EXIT_FAILED;
    ga_leaks_free(&leaks);
    return status;
}

const struct ga_command ga_command_leaks = {
    .name = "leaks",
    .operands = "FOLDER|FILE...",
    .summary = "say whether there is a leak, which field holds it and how fast it grows",
    .description =
        "Reads the censuses that run, env or attach stored, also while the process still "
        "runs, and gives the verdict: leaking, healthy or undecided. For each leak it "
        "shows the holder, its growth, its chain and what to change. It also takes three "
        "or more dumps of one process.",
    .example = "leaks captures",
    .options =
        (const struct ga_option[]){
            {.name = "all", .help = "show every holder"},
            GA_OPTION_FULL,
            {.name = "csv", .help = "print CSV, with a row for each holder in each census"},
            GA_OPTION_JSON,
            GA_OPTION_HTML,
            {.name = "values", .help = "show values in the page too"},
            GA_OPTION_RUNTIME,
            {0},
        },
    .least_operands = 1,
    .most_operands = GA_ANY_NUMBER,
    .run = run_leaks,
};
