#include "render/text/report.h"
#include "cli/examples.h"
#include "cli/operand.h"
#include "cli/output.h"
#include "cli/save.h"
#include "cli/verdict.h"
#include "query/folder.h"
#include "query/objects/chain_tree.h"
#include "render/folded.h"
#include "render/heap_pprof.h"
#include "render/html/html.h"
#include "render/html/leaks.h"
#include "render/text/leaks.h"
#include "verdict/ranking.h"

static bool add_operand(struct ga_report_set *set, struct ga_processes *processes,
                        struct ga_source source) {
    const char *path = source.path;
    if (!ga_folder_exists(path))
        return ga_report_set_add_dump(set, source);
    size_t known = set->reports.count + set->unreadable.count;
    size_t watched = processes->all.count;
    if (!ga_report_set_add_folder(set, path) || !ga_processes_add_census_files(processes, path))
        return false;
    struct ga_error error;
    ga_error_set(&error, "%s is a folder with no dump in it", path);
    return set->reports.count + set->unreadable.count > known || processes->all.count > watched ||
           ga_report_set_add_unreadable(set, path, error.text);
}

static int print_text(const struct ga_report_set *set, const struct ga_leaks *leaks,
                      struct ga_detail detail) {
    struct ga_page page = ga_output_page(stdout);
    if (leaks != NULL)
        ga_render_leaks(&page, leaks, detail);
    if (leaks != NULL && set->reports.count > 0) {
        ga_page_heading(&page, "The dumps each show one moment, and so cannot tell what leaks:");
        ga_page_gap(&page);
    }
    if (set->reports.count == 1)
        ga_render_report(&page, &set->reports.items[0], detail);
    else if (set->reports.count > 1)
        ga_render_report_set(&page, set, detail);
    return ga_output_write(stdout, &page.text);
}

/* The shape follows from the operands alone, so that a script can rely on it. */
static int print_json(const struct ga_report_set *set, const struct ga_leaks *leaks,
                      const struct ga_arguments *arguments) {
    struct ga_json json = {0};
    if (arguments->operands.count == 1 && !ga_folder_exists(arguments->operands.items[0]))
        ga_render_report_json(&json, &set->reports.items[0]);
    else
        ga_render_report_set_json(&json, set, leaks);
    return ga_output_write(stdout, &json.text);
}

static bool shows_chains(const struct ga_arguments *arguments) {
    return ga_arguments_has(arguments, "folded") || ga_arguments_has(arguments, "pprof");
}

static int print_chains(const struct ga_report_set *set, const struct ga_arguments *arguments) {
    bool is_pprof = ga_arguments_has(arguments, "pprof");
    bool full = ga_arguments_has(arguments, "full");
    if (set->reports.count != 1)
        return ga_output_usage(arguments->command, "--%s shows one heap: name one dump",
                               is_pprof ? "pprof" : "folded");
    struct ga_error error;
    struct ga_dump dump;
    struct ga_names names = {0};
    ga_chain_tree tree = {0};
    struct ga_text text = {0};
    bool ok = ga_dump_open(ga_report_source(&set->reports.items[0]), &dump, &error) &&
              ga_chain_tree_read(&dump, &names, &tree, &error);
    if (ok && is_pprof)
        ga_render_heap_pprof(&text, &set->reports.items[0], &tree, full);
    else if (ok)
        ga_render_folded(&text, &tree, full);
    ga_array_free(&tree);
    ga_names_free(&names);
    ga_dump_close(&dump);
    if (!ok)
        return ga_output_failure(&error);
    return is_pprof ? ga_save_result(arguments, "pprof", &text) : ga_output_write(stdout, &text);
}

static int save_html(const struct ga_report_set *set, const struct ga_leaks *leaks,
                     const struct ga_arguments *arguments) {
    struct ga_text html = {0};
    if (set->reports.count == 0) {
        ga_render_leaks_html(&html, leaks, arguments->operands.items[0]);
        return ga_save_result(arguments, "html", &html);
    }
    const ga_ranking *leading = set->retainers_lead ? &set->retainers : &set->findings;
    const struct ga_report *report =
        leading->count > 0 ? leading->items[0].report : &set->reports.items[0];
    struct ga_error error;
    struct ga_overview overview = {0};
    bool ok = ga_overview_read(ga_report_source(report), NULL, ga_arguments_has(arguments, "full"),
                               &overview, &error);
    if (ok && leaks != NULL && leaks->processes.all.count == 1)
        ga_leaks_settle_trend(leaks, &overview.timeline.trend);
    if (ok)
        ga_render_report_html(&html, set, report, &overview, leaks);
    ga_overview_free(&overview);
    return ok ? ga_save_result(arguments, "html", &html) : ga_output_failure(&error);
}

static int print(struct ga_report_set *set, struct ga_leaks *any_leaks,
                 const struct ga_arguments *arguments, struct ga_detail detail) {
    if (shows_chains(arguments))
        return print_chains(set, arguments);
    if (ga_examples_are_wanted(arguments)) {
        ga_examples_add_to_reports(set);
        ga_examples_add_to_leaks(any_leaks);
    }
    const struct ga_leaks *leaks = ga_verdict_if_any(any_leaks);
    if (ga_arguments_has(arguments, "html"))
        return save_html(set, leaks, arguments);
    return ga_arguments_has(arguments, "json") ? print_json(set, leaks, arguments)
                                               : print_text(set, leaks, detail);
}

static int run_report(const struct ga_arguments *arguments) {
    struct ga_error error;
    if (!ga_arguments_at_most_one(
            arguments, (const char *[]){"folded", "pprof", "json", "html", NULL}, &error))
        return ga_output_usage(arguments->command, "%s", error.text);
    struct ga_detail detail = {.all = ga_arguments_has(arguments, "all"),
                               .full = ga_arguments_has(arguments, "full")};
    struct ga_report_set set = {0};
    struct ga_leaks leaks = {.processes.defers_reading = true};
    struct ga_operand *files = calloc(arguments->operands.count, sizeof *files);
    bool reads_again = ga_arguments_has(arguments, "html") || shows_chains(arguments) ||
                       ga_arguments_has(arguments, "values");
    bool ok = files != NULL;
    size_t open = 0;
    for (size_t i = 0; ok && i < arguments->operands.count; i++) {
        ga_operand_convert(&files[open], arguments, i, false);
        ok = add_operand(&set, &leaks.processes, files[open].source);
        if (reads_again)
            open++;
        else
            ga_operand_close(&files[open]);
    }
    if (!detail.full)
        ga_report_set_fold(&set);

    int status = GA_EXIT_FAILED;
    if (!ok || !ga_ranking_make(&set) || !ga_verdict_reach(&leaks, NULL, detail.full))
        status = ga_output_no_memory();
    else if (set.reports.count > 0 || ga_leaks_has_censuses(&leaks))
        status = print(&set, &leaks, arguments, detail);
    if (ga_verdict_tell_unreadable(&leaks))
        status = GA_EXIT_FAILED;
    for (size_t i = 0; i < set.unreadable.count; i++) {
        ga_output_message("%s", set.unreadable.items[i].message);
        status = GA_EXIT_FAILED;
    }
    while (open > 0)
        ga_operand_close(&files[--open]);
    free(files);
    ga_report_set_free(&set);
    ga_leaks_free(&leaks);
    return status;
}

const struct ga_command ga_command_report = {
    .name = "report",
    .operands = "DUMP|FOLDER...",
    .summary = "show what held the survivors, and which field to change",
    .description = "Shows the findings of a dump, each with the chain that holds it and the place "
                   "where an older object points at a younger. With several dumps or a folder, "
                   "ranks the findings across them, with what recurs first. A folder's verdict, as "
                   "leaks gives it, comes before that.",
    .example = "report genaware.4242.66.db",
    .options =
        (const struct ga_option[]){
            {.name = "all", .help = "show small findings and those on stacks too"},
            GA_OPTION_FULL,
            {.name = "folded", .help = "print the live bytes by chain, for a flame graph viewer"},
            {.name = "pprof", .value = "FILE", .help = "write the same as a profile for pprof"},
            GA_OPTION_JSON,
            GA_OPTION_HTML,
            GA_OPTION_VALUES,
            GA_OPTION_RUNTIME,
            {0},
        },
    .least_operands = 1,
    .most_operands = GA_ANY_NUMBER,
    .run = run_report,
};
