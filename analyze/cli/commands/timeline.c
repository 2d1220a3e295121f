#include "render/text/timeline.h"
#include "cli/operand.h"
#include "cli/output.h"
#include "cli/save.h"
#include "cli/verdict.h"
#include "render/html/html.h"

static int print(const struct ga_timeline *timeline, const struct ga_leaks *leaks,
                 const struct ga_arguments *arguments) {
    if (ga_arguments_has(arguments, "html")) {
        struct ga_text html = {0};
        ga_render_timeline_html(&html, timeline, leaks);
        return ga_save_result(arguments, "html", &html);
    }
    if (ga_arguments_has(arguments, "json")) {
        struct ga_json json = {0};
        ga_render_timeline_json(&json, timeline, leaks);
        return ga_output_write(stdout, &json.text);
    }
    struct ga_page page = ga_output_page(stdout);
    if (ga_arguments_has(arguments, "csv"))
        ga_render_timeline_csv(&page.text, timeline);
    else
        ga_render_timeline(&page, timeline, leaks, ga_arguments_has(arguments, "all"));
    return ga_output_write(stdout, &page.text);
}

static int run_timeline(const struct ga_arguments *arguments) {
    struct ga_error error;
    if (!ga_arguments_at_most_one(arguments, (const char *[]){"csv", "json", "html", NULL}, &error))
        return ga_output_usage(arguments->command, "%s", error.text);
    struct ga_timeline timeline;
    struct ga_leaks leaks = {0};
    struct ga_operand file;
    ga_operand_convert(&file, arguments, 0, true);
    bool ok = ga_timeline_read(file.source, &timeline, &error) &&
              ((ga_processes_add_censuses_of(&leaks.processes, timeline.path) &&
                ga_verdict_reach(&leaks, NULL, false)) ||
               ga_fail_memory(&error));
    if (ok)
        ga_leaks_settle_trend(&leaks, &timeline.trend);
    int status =
        ok ? print(&timeline, ga_verdict_if_any(&leaks), arguments) : ga_output_failure(&error);
    ga_verdict_tell_unreadable(&leaks);
    ga_leaks_free(&leaks);
    /* A history is no dump and does not open, but neither has it any losses. */
    if (status == GA_EXIT_DONE)
        ga_operand_tell_losses(&file, &error);
    ga_operand_close(&file);
    ga_timeline_free(&timeline);
    return status;
}

const struct ga_command ga_command_timeline = {
    .name = "timeline",
    .operands = "FILE",
    .summary = "chart every collection, and find spikes and growth",
    .description =
        "Reads a history, a dump or a .nettrace, and charts promoted and kept bytes, pauses, the "
        "heap by generation and RSS. Marks captures and spikes, gives the flags that "
        "would capture the spikes, and says whether growth is managed or native.",
    .example = "timeline genaware.4242.history",
    .options =
        (const struct ga_option[]){
            {.name = "all", .help = "list every collection"},
            {.name = "csv", .help = "print CSV, with a row for each collection"},
            GA_OPTION_JSON,
            GA_OPTION_HTML,
            {0},
        },
    .least_operands = 1,
    .most_operands = 1,
    .run = run_timeline,
};
